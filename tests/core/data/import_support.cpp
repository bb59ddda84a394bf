#include "tests/core/data/import_support.h"

#include "core/files/disk.h"

#include <QTemporaryDir>

#include <readstat.h>
#include <zip.h>

namespace midcourse {

std::string zipOf(const std::map<std::string, std::string>& parts) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("book.zip");
    zip_t* archive = zip_open(path.toUtf8().constData(), ZIP_CREATE, nullptr);
    for (const auto& [name, text] : parts) {
        const auto index =
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
        zip_file_set_mtime(archive, index, 1'700'000'000, 0);
    }
    EXPECT_EQ(zip_close(archive), 0);
    return readFile(path, tableLimits::fileBytes).toStdString();
}

std::map<std::string, std::string> workbookParts(const std::vector<std::pair<std::string, std::string>>& sheets,
                                                 bool from1904) {
    const auto link = [](const std::string& id, const std::string& kind, const std::string& target) {
        return R"(<Relationship Id=")" + id + R"(" Type="relationships/)" + kind + R"(" Target=")" + target + R"("/>)";
    };
    std::map<std::string, std::string> parts{
        {"_rels/.rels", "<Relationships>" + link("w", "officeDocument", "xl/workbook.xml") + "</Relationships>"},
        {"xl/styles.xml", R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\-mmm\-yy;@"/>
            <numFmt numFmtId="165" formatCode="0 &quot;days&quot;"/></numFmts>
            <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>
            <xf numFmtId="14"><alignment/></xf><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>)"},
        {"xl/strings.xml", "<sst><si><r><rPr><b/></rPr><t>y</t></r><r><t>es</t></r><rPh><t>guide</t></rPh></si>"
                           "<si><t>no</t></si></sst>"}};
    std::string links = link("t", "styles", "styles.xml") + link("s", "sharedStrings", "/xl/strings.xml");
    std::string listed;
    for (const auto& [name, xml] : sheets) {
        const std::string id = "sheet" + std::to_string(parts.size());
        links += link(id, "worksheet", id + ".xml");
        listed += QString(R"(<sheet name="%1" r:id="%2"/>)").arg(name.c_str(), id.c_str()).toStdString();
        parts["xl/" + id + ".xml"] = "<worksheet>" + xml + "</worksheet>";
    }
    parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
    parts["xl/workbook.xml"] = std::string(R"(<workbook xmlns:r="links"><workbookPr date1904=")") +
                               (from1904 ? "1" : "0") + R"("/><sheets>)" + listed + "</sheets></workbook>";
    return parts;
}

std::string sheetRow(const std::vector<std::string>& cells) {
    std::string row = "<row>";
    for (const std::string& cell : cells)
        row += cell.starts_with('<') ? cell : R"(<c t="inlineStr"><is><t>)" + cell + "</t></is></c>";
    return row + "</row>";
}

std::string packageFile(Package package, int patients, int version) {
    const bool spss = package == Package::Spss || package == Package::SpssPortable;
    std::string bytes;
    readstat_writer_t* writer = readstat_writer_init();
    readstat_writer_set_file_timestamp(writer, 1'700'000'000);
    readstat_writer_set_file_format_version(writer, version);
    readstat_set_data_writer(writer, [](const void* data, std::size_t size, void* out) -> ssize_t {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
        return static_cast<ssize_t>(size);
    });
    const auto add = [&](const char* name) { return readstat_add_variable(writer, name, READSTAT_TYPE_DOUBLE, 8); };
    readstat_variable_t* arm = add("ARM");
    readstat_variable_t* entry = add("ENTRY");
    readstat_variable_t* y = add("Y");
    readstat_variable_set_format(entry, spss ? "DATE11" : package == Package::Stata ? "%td" : "DATE9");
    if (spss || package == Package::Stata) {
        auto* labels = readstat_add_label_set(writer, spss ? READSTAT_TYPE_DOUBLE : READSTAT_TYPE_INT32, "arms");
        for (const int code : {1, 2})
            spss ? readstat_label_double_value(labels, code, code == 1 ? "A" : "B")
                 : readstat_label_int32_value(labels, code, code == 1 ? "A" : "B");
        readstat_variable_set_label_set(arm, labels);
    }
    if (spss)
        readstat_variable_add_missing_double_value(y, 99);
    constexpr std::array begin{readstat_begin_writing_xport, readstat_begin_writing_sas7bdat,
                               readstat_begin_writing_dta, readstat_begin_writing_sav, readstat_begin_writing_por};
    EXPECT_EQ(begin.at(static_cast<std::size_t>(package))(writer, &bytes, patients), READSTAT_OK);
    for (int i = 0; i < patients; ++i) {
        readstat_begin_row(writer);
        readstat_insert_double_value(writer, arm, 1 + i % 2);
        // 2 March 2026 is day 24,167 from 1960, and day 161,942 from 14 October 1582.
        readstat_insert_double_value(writer, entry, spss ? (161'942.0 + i) * 86'400 : 24'167 + i);
        if (i + 1 < patients || spss)
            readstat_insert_double_value(writer, y, i + 1 == patients ? 99 : i % 3 == 0 ? 1 : 0);
        else
            readstat_insert_missing_value(writer, y);
        readstat_end_row(writer);
    }
    EXPECT_EQ(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    return bytes;
}

std::string packageFileName(Package package) {
    return std::array{"cut.xpt", "cut.sas7bdat", "cut.dta", "cut.sav", "cut.por"}.at(static_cast<std::size_t>(package));
}

} // namespace midcourse
