#pragma once

#include "core/files/json_value.h"
#include "core/model/part_form.h"
#include "core/trial/problem.h"
#include "core/trial/trial.h"

// Reads and writes any value that is made of the types below, following the `keys` lists of core/trial. A type with a
// form of its own specialises `JsonForm`.
namespace midcourse {

template <class Value>
struct JsonForm;

/// A prior, or a list of them, takes its endpoint as the context.
template <class Value, class... Context>
void readJson(const Json& json, Value& value, const Checker& check, const Context&... context) {
    JsonForm<Value>::read(json, value, check, context...);
}

template <class Value>
Json toJson(const Value& value) {
    return JsonForm<Value>::write(value);
}

/// R writes a single value as a list of one.
const Json& unwrapped(const Json& json);
/// Null, or the empty object that R writes for NULL.
bool isAbsent(const Json& json);
/// Reports that `json` is not what the field takes.
void reportMismatch(const Json& json, const std::string& constraint, const Checker& check);

void refuseOtherKeys(const Json& object, const std::vector<std::string_view>& known, const Checker& check);

#define MIDCOURSE_JSON_FORM(Value)                                                                                     \
    template <>                                                                                                        \
    struct JsonForm<Value> {                                                                                           \
        using Type = Value; /* NOLINT(bugprone-macro-parentheses) */                                                   \
        static void read(const Json& json, Type& value, const Checker& check);                                         \
        static Json write(const Type& value);                                                                          \
    }
MIDCOURSE_JSON_FORM(bool);
MIDCOURSE_JSON_FORM(int);
MIDCOURSE_JSON_FORM(double);
MIDCOURSE_JSON_FORM(std::string);
MIDCOURSE_JSON_FORM(BetaMixture);
MIDCOURSE_JSON_FORM(NormalMixture);
MIDCOURSE_JSON_FORM(Thresholds);
MIDCOURSE_JSON_FORM(Assumption);
MIDCOURSE_JSON_FORM(Accrual);
MIDCOURSE_JSON_FORM(ConclusionName);
MIDCOURSE_JSON_FORM(Rule);
MIDCOURSE_JSON_FORM(Allocation);

template <class Value>
struct JsonForm<std::optional<Value>> {
    static void read(const Json& json, std::optional<Value>& value, const Checker& check) {
        if (!isAbsent(json))
            readJson(json, value.emplace(), check);
    }
    static Json write(const std::optional<Value>& value) { return value ? toJson(*value) : Json(); }
};

template <class Item>
struct JsonForm<std::vector<Item>> {
    template <class... Context>
    static void read(const Json& given, std::vector<Item>& items, const Checker& check, const Context&... context) {
        constexpr bool plain = std::is_arithmetic_v<Item> || std::is_same_v<Item, std::string>;
        const Json& json = plain ? unwrapped(given) : given;
        items.resize(json.is_array() ? json.size() : 1);
        for (std::size_t i = 0; i < items.size() && check.count() < 100; ++i) {
            if constexpr (std::is_same_v<Item, int> || std::is_same_v<Item, double>) {
                // Lists of patients are long, and naming each entry's place would take most of the time.
                if (json.is_array() && (std::is_same_v<Item, double> ? json[i].is_number()
                                                                     : json[i].is_number_unsigned() && json[i] < 1e9)) {
                    items[i] = json[i].get<Item>();
                    continue;
                }
            }
            readJson(json.is_array() ? json[i] : json, items[i], check[i], context...);
        }
    }
    static Json write(const std::vector<Item>& items) {
        Json json = Json::array();
        json.get_ref<Json::array_t&>().reserve(items.size());
        for (const Item& item : items)
            json.push_back(toJson(item));
        return json;
    }
};

template <class Item, std::size_t capacity>
struct JsonForm<ShortList<Item, capacity>> {
    static void read(const Json& given, ShortList<Item, capacity>& items, const Checker& check) {
        const Json& json = unwrapped(given);
        if (json.is_array() && json.size() > capacity)
            return reportMismatch(json, "must have one number for each arm", check);
        items = ShortList<Item, capacity>::filled(json.is_array() ? json.size() : 1);
        for (std::size_t i = 0; i < items.size(); ++i)
            readJson(json.is_array() ? json[i] : json, items[i], check);
    }
    static Json write(const ShortList<Item, capacity>& items) {
        return items.size() == 1 ? Json(items[0]) : Json(std::vector(items.begin(), items.end()));
    }
};

template <class Item>
struct JsonForm<std::map<std::string, Item>> {
    static void read(const Json& given, std::map<std::string, Item>& items, const Checker& check) {
        const Json& json = unwrapped(given);
        if (!json.is_object() && json != Json::array())
            return reportMismatch(json, "must be an object, in braces", check);
        for (const auto& entry : json.items())
            readJson(entry.value(), items[entry.key()], check / entry.key());
    }
    static Json write(const std::map<std::string, Item>& items) {
        Json json = Json::object();
        for (const auto& [name, item] : items)
            json[name] = toJson(item);
        return json;
    }
};

/// Reads the parts that `forms` name from the object, except those with a key in `known`, to which it adds the others'.
void readParts(const Json& object, Parts& parts, const std::vector<const PartForm*>& forms,
               std::vector<std::string_view>& known, const Checker& check);

/// Reads the keys that `value` lists from an object, and gives their names.
template <class Value>
std::vector<std::string_view> readKeys(const Json& object, Value& value, const Checker& check,
                                       const Endpoint* endpoint = nullptr) {
    if constexpr (std::is_same_v<Value, Endpoint>)
        endpoint = &value;
    std::vector<std::string_view> known;
    const auto key = [&]<class Member>(const char* name, Member& member, Presence presence = {}) {
        if constexpr (std::is_same_v<Member, Parts>) {
            readParts(object, member, partForms(typeid(Value), endpoint), known, check);
        } else {
            known.emplace_back(name);
            const auto found = object.find(name);
            constexpr bool mayBeEmpty = std::is_same_v<Member, Allocation>;
            if (found == object.end() ||
                (presence == required || mayBeEmpty || found->is_array() ? found->is_null() : isAbsent(*found))) {
                if (presence == required)
                    (check / name).that(false, "is needed");
            } else if constexpr (std::is_same_v<Member, std::vector<Prior>>) {
                readJson(*found, member, check / name, endpoint);
            } else {
                readJson(*found, member, check / name);
            }
        }
    };
    Value::keys(value, key);
    return known;
}

template <class Value>
void writeKeys(Json& object, const Value& value) {
    const Endpoint* endpoint = nullptr;
    if constexpr (std::is_same_v<Value, Endpoint>)
        endpoint = &value;
    const auto key = [&]<class Member>(const char* name, const Member& member, Presence presence = {}) {
        if (presence != required && member == Member{})
            return;
        if constexpr (std::is_same_v<Member, Parts>) {
            for (const PartForm* form : partForms(typeid(Value), endpoint))
                form->write(object, member);
        } else {
            object[name] = toJson(member);
        }
    };
    Value::keys(value, key);
}

template <class Part>
PartForm partForm() {
    const auto keysOf = [](const Part& part, bool onlyHeld) {
        std::vector<std::string_view> names;
        const auto key = [&]<class Member>(const char* name, const Member& member) {
            if (!onlyHeld || !(member == Member{}))
                names.emplace_back(name);
        };
        Part::keys(part, key);
        return names;
    };
    return {typeid(Part),
            typeid(typename Part::Owner),
            keysOf({}, false),
            [](const Json& object, Parts& parts, const Checker& check) { readKeys(object, parts.edit<Part>(), check); },
            [](Json& object, const Parts& parts) { writeKeys(object, parts.read<Part>()); },
            [](const Parts& parts) { return decltype(keysOf)()(parts.read<Part>(), true); },
            [](Parts& parts, const ArmChoice& choice) {
                if (!(parts.read<Part>() == Part{}))
                    keepArmsByKeys(parts.edit<Part>(), choice);
            }};
}

/// Enums, and values with a `keys` list.
template <class Value>
struct JsonForm {
    static void read(const Json& given, Value& value, const Checker& check, const Endpoint* endpoint = nullptr) {
        const Json& json = unwrapped(given);
        if constexpr (std::is_enum_v<Value>) {
            if (const auto known = fromSpelling<Value>(json.is_string() ? json.get<std::string>() : "")) {
                value = *known;
                return;
            }
            std::string names;
            for (const char* name : spellings(value))
                names += (names.empty() ? "" : ", ") + std::string(name);
            reportMismatch(json, "must be one of: " + names, check);
        } else {
            if (!json.is_object())
                return reportMismatch(json, "must be an object, in braces", check);
            refuseOtherKeys(json, readKeys(json, value, check, endpoint), check);
        }
    }

    static Json write(const Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            return spell(value);
        } else {
            Json json = roomyObject();
            writeKeys(json, value);
            return json;
        }
    }
};

/// An entry of the record is written as it was read or made. The functions are in entry_json.cpp.
template <RecordEntry Entry>
struct JsonForm<Entry> {
    static void read(const Json& json, Entry& entry, const Checker& check);
    static Json write(const Entry& entry);
};

// Compiled once, in json_keys.cpp.
extern template struct JsonForm<Data>;
extern template struct JsonForm<Endpoint>;
extern template struct JsonForm<Trial>;

} // namespace midcourse
