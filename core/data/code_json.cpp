#include "core/files/json_keys.h"
#include "core/numerics/parse_number.h"

namespace midcourse {

template <class AnyJson>
void JsonForm<Code>::read(const AnyJson& given, Code& code, const Checker& check) {
    const Json& json = unwrapped(given);
    if (json.is_string())
        code.text = json.get<std::string>();
    else if (json.is_number_float())
        code.text = exactText(json.get<double>());
    else if (json.is_number() || json.is_boolean())
        code.text = json.dump();
    else
        reportMismatch(json, "must be text or a number; \"\" stands for a blank", check);
}

template <class AnyJson>
void to_json(AnyJson& json, const Code& code) {
    const auto number = parseNumber(code.text);
    json = number && exactText(*number) == code.text ? Json(*number) : Json(code.text);
}

template void JsonForm<Code>::read(const Json&, Code&, const Checker&);
template void to_json(Json&, const Code&);

} // namespace midcourse
