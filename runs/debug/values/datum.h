#pragma once
// A C value at one moment of a run: where it is, and what is known of its bytes.

#include "debug/values/macros.h"
#include "engine/state_view.h"

namespace dpucheck::debug {

/// The types and macros that expressions need, and an executable lacks.
class TypeShelf {
public:
    const engine::Type* integer(std::uint32_t size, bool isSigned);
    const engine::Type* real(std::uint32_t size);
    /// `target` is null for `void`.
    const engine::Type* pointerTo(const engine::Type* target);
    const engine::Type* arrayOf(const engine::Type* element, std::uint32_t length);
    static const engine::Type* mutex();
    const Macros& macrosOf(const check::Executable& executable) {
        return macros_.try_emplace(&executable, executable).first->second;
    }

private:
    std::map<const check::Executable*, Macros> macros_;
    std::map<std::tuple<engine::Type::Kind, std::uint32_t, const engine::Type*>, engine::Type> types_;
};

/// One moment of a run.
struct View {
    engine::StateView state;
    const check::Executable& executable;
    TypeShelf& types;

    const engine::Program& program() const { return *executable.program; }
    /// "main.c:12", for the user's code at a site.
    std::string lineOf(engine::Site site) const;
};

/// Where a byte is kept.
struct Home {
    enum class Kind : std::uint8_t { None, Wram, Mram, Register };

    Kind kind = Kind::None;
    dpu::Address address = 0; ///< Or the register's number.
};

struct Byte {
    enum class State : std::uint8_t { Known, Unknown, OptimisedOut, Overwritten };

    State state = State::OptimisedOut;
    std::uint8_t bits = 0;
    std::uint8_t undefined = 0;
    engine::OriginId origin = 0;
    Home home;
};

struct Datum {
    const engine::Type* type = nullptr;
    Home home;               ///< In WRAM or MRAM, if all of it is there.
    std::vector<Byte> bytes; ///< Otherwise.
    std::uint8_t bitOffset = 0, bitSize = 0;
    bool pointsToMram = false;            ///< It, or its elements, by its declaration.
    const engine::Local* local = nullptr; ///< If it is the whole of one.

    bool isInMemory() const { return home.kind != Home::Kind::None; }
    dpu::Span span() const;
};

struct NamedDatum {
    std::string name;
    Datum datum;
};

Byte byteAt(const View& view, Home home);
/// Of a register, or of a word that holds one.
std::array<Byte, 4> bytesOf(const engine::Value& value, Home home);
/// Of a scalar, from its lowest bit on, also for a bit-field.
std::vector<Byte> bytesOf(const View& view, const Datum& scalar);
/// Nothing unless all of its bits are known and defined.
std::optional<std::uint64_t> bitsOf(const View& view, const Datum& scalar);

Datum datumOf(const engine::Type* type, std::uint64_t bits);
Datum datumOf(const View& view, const engine::Global& global);
Datum elementOf(const Datum& array, std::int64_t index);
Datum memberOf(const View& view, const Datum& record, const engine::Type::Member& member);
/// What a pointer with this value points at; its type is null for `void`.
Datum targetOf(const Datum& pointer, std::uint64_t address);
/// So many from `first` on. Throws Error unless it is in memory, and they can be.
Datum arrayFrom(const View& view, const Datum& first, std::int64_t length);

/// DWARF does not say it, so the source is asked.
bool isDeclaredMramPointer(const View& view, std::string_view name, const engine::SourcePoint& declared,
                           const engine::Type& type);

} // namespace dpucheck::debug
