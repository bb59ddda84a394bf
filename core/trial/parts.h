#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace midcourse {

/// The keys that only some types of outcome have, as at most one value of each kind of part. A part is a struct with
/// a `keys` list and an `Owner`: Endpoint, Prior or Data. One that is absent equals one that holds its defaults.
class Parts {
public:
    Parts() = default;
    template <class... Part>
        requires(sizeof...(Part) > 0 && (requires { typename Part::Owner; } && ...))
    Parts(Part... parts) { // NOLINT(google-explicit-constructor)
        ((edit<Part>() = std::move(parts)), ...);
    }
    Parts(const Parts& other) {
        slots_.reserve(other.slots_.size());
        for (const auto& slot : other.slots_)
            slots_.push_back(slot->clone());
    }
    Parts(Parts&&) = default;
    Parts& operator=(const Parts& other) { return *this = Parts(other); }
    Parts& operator=(Parts&&) = default;
    ~Parts() = default;

    template <class Part>
    const Part& read() const {
        const Slot* slot = find(&defaults<Part>());
        return slot ? static_cast<const SlotOf<Part>*>(slot)->value : defaults<Part>();
    }
    template <class Part>
    Part& edit() {
        Slot* slot = find(&defaults<Part>());
        return static_cast<SlotOf<Part>*>(slot ? slot : slots_.emplace_back(std::make_unique<SlotOf<Part>>()).get())
            ->value;
    }

    bool operator==(const Parts& other) const { return within(other) && other.within(*this); }

private:
    /// Its address also names the kind of part.
    template <class Part>
    static const Part& defaults() {
        static const Part part{};
        return part;
    }

    struct Slot {
        explicit Slot(const void* kind) : kind(kind) {}
        virtual ~Slot() = default;
        virtual std::unique_ptr<Slot> clone() const = 0;
        virtual bool agreesWith(const Parts& other) const = 0;
        const void* kind;
    };
    template <class Part>
    struct SlotOf final : Slot {
        SlotOf() : Slot(&defaults<Part>()) {}
        std::unique_ptr<Slot> clone() const override { return std::make_unique<SlotOf>(*this); }
        bool agreesWith(const Parts& other) const override { return value == other.read<Part>(); }
        Part value{};
    };

    Slot* find(const void* kind) const {
        for (const auto& slot : slots_)
            if (slot->kind == kind)
                return slot.get();
        return nullptr;
    }
    bool within(const Parts& other) const {
        return std::ranges::all_of(slots_, [&](const auto& slot) { return slot->agreesWith(other); });
    }

    std::vector<std::unique_ptr<Slot>> slots_;
};

template <class Part>
const Part& partOf(const typename Part::Owner& owner) {
    return owner.parts.template read<Part>();
}

template <class Part>
Part& partOf(typename Part::Owner& owner) {
    return owner.parts.template edit<Part>();
}

} // namespace midcourse
