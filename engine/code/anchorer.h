#pragma once

#include "engine/code/code.h"

namespace dpucheck::engine {

/// Gives weak tags to the constants of a program that may be addresses of globals. See provenance.h.
class Anchorer {
public:
    Anchorer(const Program& program, const Code& code, ObjectTable& objects)
        : program_(program), code_(code), objects_(objects) {}

    /// Of an immediate that is moved or added.
    Tag ofConstant(Pc pc, std::uint32_t constant);
    /// Of the offset of a load or store; `indexed` unless its base is the zero register.
    Tag ofOffset(Pc pc, std::uint32_t offset, bool indexed);
    bool startsVariable(std::uint32_t constant) const;
    /// The pointers that globals start out with.
    std::vector<std::pair<Address, Tag>> ofInitialData();

private:
    const Global* startingAt(Space space, Address address) const;
    const Global* arrayJustAfter(Pc pc, Address address) const;
    Tag ofNamelessData(Pc pc, Address address);
    Tag add(Tag strength, AddressAnchor anchor);

    const Program& program_;
    const Code& code_;
    ObjectTable& objects_;
};

} // namespace dpucheck::engine
