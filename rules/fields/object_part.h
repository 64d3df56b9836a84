#pragma once

#include "engine/events.h"

namespace dpucheck::rules {

/// Some bytes, seen from an object that they may or may not lie in, with the words that messages use for them.
struct ObjectPart {
    const engine::Program& program;
    const engine::Object& object;
    std::int64_t address = 0;
    std::uint32_t size = 0;

    bool exists() const { return object.kind != engine::Object::Kind::None; }
    std::string_view name() const { return object.variable ? std::string_view(object.variable->name) : ""; }
    std::int64_t offset() const { return exists() ? address - object.address : 0; }
    /// 0 unless the object is an array. From here on, a row or member that the bytes have left stands for the object.
    std::uint32_t elementSize() const;
    std::int64_t index() const;

    std::string description() const; ///< "`factors`", "a 64-byte heap block".
    std::string path() const;        ///< "`factors[5]`", "byte 64 of a 64-byte heap block".
    std::string position() const;    ///< "one element past the end"; "" inside the object.
    std::string layout() const;      ///< "5 elements of 4 bytes, in WRAM at 0xd8".
    std::string element() const;     ///< "element 5", "byte 20".
    std::string partLayout() const;  ///< "`rows[1]` has 8 elements of 4 bytes".

private:
    std::int64_t offsetInLimit() const { return address - object.limit().begin; }
    std::string partName() const;
};

} // namespace dpucheck::rules
