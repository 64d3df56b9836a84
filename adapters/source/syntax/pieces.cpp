#include "adapters/source/syntax/pieces.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace dpucheck::adapters {

namespace {

constexpr std::size_t kMostTokensInInitialiser = 1000;

class PieceCutter {
public:
    explicit PieceCutter(std::string_view code) : code_(code) {}

    std::vector<Piece> cut() {
        for (std::size_t at = 0; at < code_.size(); ++at) {
            const char byte = code_[at];
            if (byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r')
                continue;
            if (byte == '#' && depth_ == 0)
                endAt(at);
            ++piece_.tokens;
            if (byte == '{')
                open(at);
            else if (byte == '}')
                close(at);
            else if (byte == ';')
                table_.reset();
            if (depth_ == 0 && (byte == ';' || (byte == '}' && (at == 0 || code_[at - 1] == '\n' || isFunction_))))
                endAt(at + 1);
            last_ = byte;
            while (at + 1 < code_.size() &&
                   (isWordByte(byte) ? isWordByte(code_[at + 1]) : byte == '.' && code_[at + 1] == '.'))
                ++at;
        }
        endAt(code_.size());
        return std::move(pieces_);
    }

private:
    /// The outermost brace that is open and has had no `;` since.
    struct Table {
        std::size_t begin, depth, tokensBefore;
    };

    void open(std::size_t at) {
        if (depth_ == 0)
            isFunction_ = last_ == ')';
        if (!table_ && last_ == '=')
            table_ = {at + 1, depth_, piece_.tokens};
        ++depth_;
    }

    void close(std::size_t at) {
        // The branches of an `#if` may each open a brace, so one at the margin ends a function.
        depth_ = depth_ == 0 || (!table_ && code_[at - 1] == '\n') ? 0 : depth_ - 1;
        if (!table_ || table_->depth < depth_)
            return;
        if (piece_.tokens - table_->tokensBefore > kMostTokensInInitialiser) {
            piece_.tables.push_back({table_->begin, at});
            piece_.tokens = table_->tokensBefore + 1;
        }
        table_.reset();
    }

    void endAt(std::size_t end) {
        piece_.extent.end = end;
        pieces_.push_back(std::exchange(piece_, {.extent = {end, end}}));
        table_.reset();
    }

    std::string_view code_;
    std::vector<Piece> pieces_;
    Piece piece_;
    std::optional<Table> table_;
    std::size_t depth_ = 0;
    char last_ = 0;
    bool isFunction_ = false;
};

} // namespace

std::vector<Piece> piecesOf(std::string_view code) {
    std::vector<Piece> pieces = PieceCutter(code).cut();
    Piece whole{.extent = {0, code.size()}};
    for (const Piece& piece : pieces) {
        whole.tokens += piece.tokens;
        whole.tables.insert(whole.tables.end(), piece.tables.begin(), piece.tables.end());
    }
    return whole.tokens <= kMostTokensInPiece ? std::vector{whole} : pieces;
}

} // namespace dpucheck::adapters
