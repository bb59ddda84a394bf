#include "core/files/json_value.h"

#include "core/trial/problem.h"

#include <charconv>
#include <set>

namespace midcourse {
namespace {

constexpr std::size_t deepest = 24;
constexpr std::size_t mostKeys = 200;

/// A first pass for what the parser proper lets through or does not survive.
class Screen final : public nlohmann::json_sax<Json> {
public:
    explicit Screen(std::string_view text) : text_(text) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*count*/) override { return open(); }
    bool start_array(std::size_t /*count*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        lastKey_ = name;
        if (!keys_.back().insert(name).second)
            throw Refusal(name, "", "is given twice in the same place");
        if (keys_.back().size() > mostKeys)
            throw Refusal(name, "", "is one of more keys than any part of a trial has");
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
        const auto before = text_.substr(0, position > 0 ? position - 1 : 0);
        std::string reason = error.what();
        const std::size_t dash = reason.find(" - ");
        reason = reason.substr(dash != std::string::npos ? dash + 3 : reason.find("] ") + 2);
        // The parser quotes what it last read, which may be broken UTF-8.
        reason = reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200));
        if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") || reason.find("UTF-8") != std::string::npos)
            reason = "the file must be saved as UTF-8";
        throw Refusal("line " + std::to_string(std::ranges::count(before, '\n') + 1), "",
                      "is not valid JSON: " + reason);
    }

private:
    bool open() {
        if (keys_.size() == deepest)
            throw Refusal(lastKey_.empty() ? "the file" : lastKey_, "", "is nested deeper than any part of a trial");
        keys_.emplace_back();
        return true;
    }
    bool close() {
        keys_.pop_back();
        return true;
    }

    std::string_view text_;
    std::vector<std::set<std::string>> keys_;
    std::string lastKey_;
};

bool isPlain(const Json& json) {
    return !json.is_structured() ||
           (json.is_array() && std::ranges::all_of(json.get_ref<const Json::array_t&>(), isPlain));
}

/// Lists of patients hold millions of numbers, most of them whole.
void writeNumber(const Json& json, std::string& out) {
    constexpr double largestWhole = 1e15;
    const double value = json.get<double>();
    if (std::abs(value) < largestWhole && value == std::trunc(value) && (value != 0 || !std::signbit(value))) {
        std::array<char, 24> digits{};
        out.append(digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<long long>(value)).ptr -
                       digits.data());
    } else if (json.is_number_float()) {
        out += std::isfinite(value) ? exactText(value) : "null";
    } else {
        out += json.dump();
    }
}

void write(const Json& json, std::size_t depth, std::string& out) {
    if (json.is_number())
        return writeNumber(json, out);
    if (json.is_array() && !json.empty() && isPlain(json)) {
        out += '[';
        for (const Json& item : json.get_ref<const Json::array_t&>()) {
            write(item, depth + 1, out);
            out += ',';
            out += ' ';
        }
        out.replace(out.size() - 2, 2, "]");
        return;
    }
    if (!json.is_structured()) {
        out += json.dump(-1, ' ', false, Json::error_handler_t::replace);
        return;
    }
    const bool oneLine = json.empty() || (json.is_object() && json.size() <= 2 && std::ranges::all_of(json, isPlain));
    const auto newLine = [&](std::size_t indent) { out += "\n" + std::string(2 * indent, ' '); };
    out += json.is_array() ? '[' : '{';
    for (auto item = json.begin(); item != json.end(); ++item) {
        if (item != json.begin())
            out += oneLine ? ", " : ",";
        if (!oneLine)
            newLine(depth + 1);
        if (json.is_object()) {
            write(item.key(), 0, out);
            out += ": ";
        }
        write(*item, depth + 1, out);
    }
    if (!oneLine)
        newLine(depth);
    out += json.is_array() ? ']' : '}';
}

} // namespace

Json roomyObject() {
    constexpr std::size_t roomForKeys = 24;
    Json json = Json::object();
    json.get_ref<Json::object_t&>().reserve(roomForKeys);
    return json;
}

Json parseJson(std::string_view text) {
    Screen screen(text);
    Json::sax_parse(text, &screen);
    return Json::parse(text);
}

std::string jsonText(const Json& json) {
    std::string text;
    write(json, 0, text);
    return text + "\n";
}

} // namespace midcourse
