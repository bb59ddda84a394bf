#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace midcourse {

using Json = nlohmann::ordered_json;

/// An empty object that takes the usual number of keys without growing, which would copy all its values.
Json roomyObject();
/// Refuses a syntax error, naming its line, and a repeated key or absurd nesting, naming the key.
Json parseJson(std::string_view text);
/// Indented, with lists of plain values kept on one line, so that people can read and compare it.
std::string jsonText(const Json& json);

} // namespace midcourse
