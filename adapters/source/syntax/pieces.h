#pragma once

// tree-sitter's recovery from errors takes quadratic time, and corrupts the heap past 32,767 tokens. So it never sees a
// table of data, and gets a large file piece by piece.

#include "adapters/source/syntax/lexer.h"

namespace dpucheck::adapters {

constexpr std::size_t kMostTokensInPiece = 20'000;

struct Piece {
    Extent extent;
    std::vector<Extent> tables; ///< What is between the braces of long initialisers.
    std::size_t tokens = 0;     ///< Outside of those.
};

/// They cover all of the lexed code: one piece if it is small enough, else one for each function and declaration.
std::vector<Piece> piecesOf(std::string_view code);

} // namespace dpucheck::adapters
