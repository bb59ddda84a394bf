#pragma once

#include <QString>

namespace midcourse {

/// A refusal or a caution as sentences, with the file's keys and the command's options replaced by the form's names.
QString inFormWords(const std::string& message);

} // namespace midcourse
