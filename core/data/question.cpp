#include "core/data/question.h"

#include "core/data/cell_text.h"
#include "core/data/decoder.h"

namespace midcourse {

TableQuestion missingQuestion(const std::string& fact, std::string_view value) {
    return {fact + " Does it mean that there is no result?",
            {{cited(value) + " means no result", [code = Code{std::string(value)}](Source& source) {
                  source.missing = source.missing.value_or(Codes());
                  source.missing->push_back(code);
              }}}};
}

const std::vector<std::pair<std::string, std::string>>& usualEncodings() {
    static const std::vector<std::pair<std::string, std::string>> encodings{
        {"", "Unicode (UTF-8)"},
        {"windows-1252", "Western European (Windows-1252)"},
        {"windows-1250", "Central European (Windows-1250)"},
        {"windows-1251", "Cyrillic (Windows-1251)"},
        {"windows-1253", "Greek (Windows-1253)"},
        {"windows-1254", "Turkish (Windows-1254)"},
        {"macintosh", "Western European (old Mac)"},
        {"Shift_JIS", "Japanese (Shift JIS)"},
        {"GB18030", "Simplified Chinese (GB 18030)"},
        {"Big5", "Traditional Chinese (Big5)"},
        {"EUC-KR", "Korean (EUC-KR)"},
        {"UTF-16LE", "Unicode (UTF-16)"}};
    return encodings;
}

OpenQuestion encodingQuestion(const std::string& what, const std::string& fault, std::string_view sample) {
    TableQuestion question{(what.starts_with("column “") ? "The " : "The file ") + what + " " + fault +
                           ". In which encoding was it saved? Choose the one that reads right."};
    for (const auto& [name, words] : usualEncodings())
        if (const auto text = Decoder(name).whole(sample); text && text->find('\0') == std::string::npos)
            question.answers.push_back(
                answer(text->empty() ? words : cited(*text) + ": " + words, &Source::encoding, name));
    return {{what, "", fault + "; give source.encoding, such as windows-1252, or save the table as UTF-8"},
            std::move(question)};
}

} // namespace midcourse
