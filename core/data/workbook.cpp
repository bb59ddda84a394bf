#include "core/data/archive.h"
#include "core/data/readers.h"
#include "core/numerics/parse_number.h"
#include "core/trial/days.h"
#include "core/trial/problem.h"

#include <QDir>
#include <QRegularExpression>

namespace midcourse {
namespace {

/// Whatever its namespace, which differs between the strict and the usual form of the standard.
QString attribute(const QXmlStreamReader& xml, QStringView name) {
    for (const QXmlStreamAttribute& found : xml.attributes())
        if (found.name() == name)
            return found.value().toString();
    return {};
}

/// A workbook writes a control character as _xHHHH_.
QString unescaped(QString text) {
    static const QRegularExpression escape("_x([0-9A-Fa-f]{4})_");
    if (!text.contains(u"_x"))
        return text;
    QString plain;
    qsizetype from = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(text)) {
        plain += text.mid(from, match.capturedStart() - from) + QChar(match.captured(1).toUShort(nullptr, 16));
        from = match.capturedEnd();
    }
    return plain + text.mid(from);
}

bool isTrue(const QString& flag) {
    return flag == "1" || flag == "true";
}

/// The text of a string's runs, without its phonetic guide.
QString runsOf(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        if (!xml.readNextStartElement())
            --depth;
        else if (xml.name() == u"t")
            text += xml.readElementText();
        else if (xml.name() == u"r")
            ++depth;
        else
            xml.skipCurrentElement();
    }
    return unescaped(text);
}

bool showsDate(int format, const QString& code) {
    if (code.isEmpty())
        return (format >= 14 && format <= 17) || format == 22 || (format >= 27 && format <= 31) ||
               (format >= 34 && format <= 36) || (format >= 50 && format <= 58) || (format >= 71 && format <= 81);
    static const QRegularExpression literals(R"("[^"]*"|\[[^\]]*\]|[\\_*].|Standa+rd)");
    static const QRegularExpression dayOrYear("[dDyYวป]");
    return code.left(256).remove(literals).contains(dayOrYear);
}

struct Reference {
    std::size_t column = 0; ///< from 0
    std::size_t row = 0;    ///< from 1
};

/// Of a text such as "AB12".
Reference referenceOf(QStringView text) {
    std::size_t column = 0;
    qsizetype letters = 0;
    for (; letters < std::min<qsizetype>(text.size(), 3) && text[letters] >= u'A' && text[letters] <= u'Z'; ++letters)
        column = 26 * column + (text[letters].unicode() - u'A' + 1);
    if (letters == 0)
        throw BadTable("is damaged: a cell has no place");
    return {column - 1, text.mid(letters).toUInt()};
}

class Workbook {
public:
    explicit Workbook(std::string_view bytes) : archive_(bytes) {}

    std::vector<Sheet> read() {
        const auto roots = archive_.has("_rels/.rels") ? linksOf("") : std::map<QString, Link>{};
        const auto root = std::ranges::find(roots, "officeDocument", [](const auto& link) { return link.second.kind; });
        if (root == roots.end() || !root->second.part.endsWith(".xml"))
            throw BadTable("is not an .xlsx workbook; save it as .xlsx or CSV");
        auto links = linksOf(root->second.part);
        for (const auto& [id, link] : links) {
            if (link.kind == "styles")
                readStyles(link.part);
            else if (link.kind == "sharedStrings")
                readStrings(link.part);
        }
        std::vector<Sheet> sheets;
        QStringList parts;
        archive_.read(root->second.part, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"workbookPr" && !attribute(xml, u"date1904").isEmpty())
                from1904_ = isTrue(attribute(xml, u"date1904"));
            // Libraries that cannot calculate write a zero for each formula, and ask the next reader to do it.
            if (xml.name() == u"calcPr")
                calculated_ = !isTrue(attribute(xml, u"fullCalcOnLoad")) && attribute(xml, u"calcCompleted") != "0";
            if (xml.name() != u"sheet")
                return;
            // Macro modules, dialogs and charts are listed as sheets too.
            const auto link = links.find(attribute(xml, u"id"));
            if (attribute(xml, u"id").isEmpty() || (link != links.end() && link->second.kind != "worksheet"))
                return;
            if (link == links.end() || sheets.size() == links.size())
                throw BadTable("is damaged: it names a sheet that it does not hold");
            sheets.emplace_back().name = unescaped(attribute(xml, u"name")).toStdString();
            sheets.back().hidden = attribute(xml, u"state").endsWith("hidden", Qt::CaseInsensitive);
            parts << link->second.part;
        });
        std::size_t text = 0;
        std::size_t cells = 0;
        for (qsizetype i = 0; i < parts.size(); ++i) {
            readSheet(parts[i], sheets[i]);
            requireRoom(text += sheets[i].textBytes(), cells += sheets[i].cells());
        }
        return sheets;
    }

private:
    struct Link {
        QString kind;
        QString part;
    };

    std::map<QString, Link> linksOf(const QString& part) {
        const QString folder = part.left(part.lastIndexOf('/') + 1);
        std::map<QString, Link> links;
        archive_.read(folder + "_rels/" + part.mid(folder.size()) + ".rels", [&](QXmlStreamReader& xml) {
            const QString target = attribute(xml, u"Target");
            if (xml.name() == u"Relationship")
                links[attribute(xml, u"Id")] = {attribute(xml, u"Type").section('/', -1),
                                                target.startsWith('/') ? target.mid(1)
                                                                       : QDir::cleanPath(folder + target)};
        });
        return links;
    }

    void readStyles(const QString& part) {
        std::map<int, QString> codes;
        archive_.read(part, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"numFmt")
                codes.emplace(attribute(xml, u"numFmtId").toInt(), attribute(xml, u"formatCode"));
            if (xml.name() != u"cellXfs")
                return;
            for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
                const int format = attribute(xml, u"numFmtId").toInt();
                dateStyles_.push_back(showsDate(format, codes[format]));
            }
        });
    }

    void readStrings(const QString& part) {
        archive_.read(part, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"si")
                strings_.push_back(runsOf(xml).toStdString());
            requireRoom(0, strings_.size());
        });
    }

    struct Content {
        std::string text;
        bool number = false;
    };

    Content numberIn(const QString& written, std::size_t style) const {
        const auto parsed = parseNumber(written.trimmed().toStdString());
        if (!parsed)
            return {written.toStdString()};
        const double number = *parsed;
        if (style >= dateStyles_.size() || !dateStyles_[style] || number < 1)
            return {exactText(number), true};
        // The 1900 system counts a 29 February 1900, which never was. Sums of days can fall just short of midnight.
        constexpr double shortOfMidnight = 1e-8;
        const Day zero = from1904_ ? *dayOf(1904, 1, 1) : *dayOf(1899, 12, 30) + (number < 61 ? 1 : 0);
        return {isoDate(zero + number + shortOfMidnight)};
    }

    Content contentOf(QXmlStreamReader& xml, const QXmlStreamAttributes& attributes) const {
        const QStringView type = attributes.value(QLatin1String("t"));
        std::optional<QString> value;
        bool formula = false;
        while (xml.readNextStartElement()) {
            formula = formula || xml.name() == u"f";
            if (xml.name() == u"v")
                value = unescaped(xml.readElementText());
            else if (xml.name() == u"is")
                value = runsOf(xml);
            else
                xml.skipCurrentElement();
        }
        if (formula && (!calculated_ || !value || (value->isEmpty() && type != u"str")))
            return {std::string(uncalculated)};
        if (!value || value->isEmpty())
            return {};
        if (type == u"s") {
            bool valid = false;
            const std::size_t index = value->toUInt(&valid);
            if (!valid || index >= strings_.size())
                throw BadTable("is damaged: a cell refers to text that is not there");
            return {strings_[index]};
        }
        if (type == u"b")
            return {isTrue(*value) ? "TRUE" : "FALSE"};
        return type.isEmpty() || type == u"n" ? numberIn(*value, attributes.value(QLatin1String("s")).toUInt())
                                              : Content{value->toStdString()};
    }

    void readRow(QXmlStreamReader& xml, Sheet& sheet) const {
        std::size_t column = 0;
        while (xml.readNextStartElement()) {
            if (xml.name() != u"c") {
                xml.skipCurrentElement();
                continue;
            }
            const QXmlStreamAttributes attributes = xml.attributes();
            if (const QStringView place = attributes.value(QLatin1String("r")); !place.isEmpty())
                column = referenceOf(place).column;
            if (column < sheet.openCells())
                throw BadTable("is damaged: the cells of a row are out of order");
            if (const Content content = contentOf(xml, attributes); !content.text.empty()) {
                while (sheet.openCells() < column)
                    sheet.addCell({});
                content.number ? sheet.addNumber(content.text) : sheet.addCell(content.text);
            }
            ++column;
        }
    }

    void readSheet(const QString& part, Sheet& sheet) {
        std::size_t row = 0;
        archive_.read(part, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"row") {
                row = std::max<std::size_t>(row + 1, attribute(xml, u"r").toUInt());
                readRow(xml, sheet);
                sheet.endRow(row);
            } else if (xml.name() == u"mergeCell") {
                const QStringList corners = attribute(xml, u"ref").split(':');
                const Reference first = referenceOf(corners.front());
                const Reference last = referenceOf(corners.back());
                sheet.merged.push_back({first.column, last.column, first.row, last.row});
            }
        });
    }

    Archive archive_;
    std::vector<std::string> strings_;
    std::vector<bool> dateStyles_;
    bool from1904_ = false;
    bool calculated_ = true;
};

} // namespace

std::vector<Sheet> readWorkbook(std::string_view bytes) {
    return Workbook(bytes).read();
}

} // namespace midcourse
