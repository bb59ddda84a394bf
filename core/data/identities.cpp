#include "core/data/identities.h"

#include "core/data/cell_text.h"
#include "core/numerics/job.h"

#include <bit>

namespace midcourse {
namespace {

/// Whole numbers match by value. Others stay text, since patients 1.1 and 1.10 are different people.
std::string identityOf(std::string_view text) {
    std::string key = textKey(text);
    if (key.ends_with(".0"))
        key.resize(key.size() - 2);
    if (key.starts_with('0') && key.find_first_not_of("0123456789") == std::string::npos)
        key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
    return key;
}

/// FNV-1a, then the finaliser of SplitMix64. Saved looks depend on it, so it must never change.
std::uint64_t digestOfIdentity(std::string_view identity) {
    std::uint64_t digest = 0xCBF29CE484222325;
    for (const char byte : identity)
        digest = (digest ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    digest = (digest ^ (digest >> 30)) * 0xBF58476D1CE4E5B9;
    digest = (digest ^ (digest >> 27)) * 0x94D049BB133111EB;
    return digest ^ (digest >> 31);
}

/// A slot holds a patient in these bits, and in the others a part of the digest that spares most comparisons.
constexpr std::uint32_t patientBits = (1U << 22) - 1;
static_assert(2 * tableLimits::rows < patientBits);

std::uint32_t tagOf(std::uint64_t digest) {
    return static_cast<std::uint32_t>(digest >> 16) & ~patientBits;
}

int codeOfDigest(std::uint64_t digest) {
    // A whole digest, salted or not, would give the identifier back to anyone who tried every likely one.
    constexpr int bitsKept = 16;
    return static_cast<int>(digest >> (64 - bitsKept));
}

} // namespace

Identities::Identities(const PatientTable& table, const std::string& column)
    : column_(table, "id", column), slots_(std::bit_ceil(2 * table.rows() + 1)) {
    std::vector<std::uint64_t> digests(table.rows());
    anonymous_.resize(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (row % 65'536 == 0)
            checkpoint();
        const std::string_view text = column_.text(row);
        const std::string identity = identityOf(text);
        digests[row] = digestOfIdentity(identity);
        anonymous_[row] = column_.isMissing(text, identity) || spellsError(text);
    }
    // A loop of its own lets the processor wait for many slots at once.
    patientOf_.reserve(table.rows());
    firstRows_.reserve(table.rows());
    codes_.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        std::uint32_t none = 0;
        std::uint32_t& slot = anonymous_[row] ? none : slots_[slotFor(digests[row], [&] { return column_.text(row); })];
        if (slot == 0) {
            firstRows_.push_back(static_cast<std::uint32_t>(row));
            codes_.push_back(static_cast<std::uint16_t>(codeOfDigest(digests[row])));
            slot = tagOf(digests[row]) | static_cast<std::uint32_t>(patients());
        }
        patientOf_.push_back((slot & patientBits) - 1);
    }
}

template <class Text>
std::size_t Identities::slotFor(std::uint64_t digest, const Text& text) const {
    const auto holds = [&](std::uint32_t slot) {
        if ((slot & ~patientBits) != tagOf(digest))
            return false;
        const std::string_view own = column_.text(firstRows_[(slot & patientBits) - 1]);
        return own == text() || identityOf(own) == identityOf(text());
    };
    std::size_t place = digest & (slots_.size() - 1);
    while (slots_[place] != 0 && !holds(slots_[place]))
        place = (place + 1) & (slots_.size() - 1);
    return place;
}

std::optional<std::size_t> Identities::find(std::string_view text) const {
    const std::size_t found = slots_[slotFor(digestOfIdentity(identityOf(text)), [&] { return text; })] & patientBits;
    return found == 0 ? std::nullopt : std::optional(found - 1);
}

int Identities::code(std::size_t patient) const {
    return codes_[patient];
}

int codeOfIdentifier(std::string_view identifier) {
    return codeOfDigest(digestOfIdentity(identityOf(identifier)));
}

} // namespace midcourse
