#pragma once

#include "core/files/json_value.h"

#include <QByteArray>

namespace midcourse {

/// As jsonlite's write_json gives back what read_json read: each value in a list of one, and numbers rounded.
inline Json asRWrites(Json json, int digits) {
    if (json.is_number_float())
        json = QByteArray::number(json.get<double>(), 'g', digits).toDouble();
    if (!json.is_structured())
        return json.is_null() ? json : Json::array({json});
    for (Json& item : json)
        item = asRWrites(item, digits);
    return json;
}

} // namespace midcourse
