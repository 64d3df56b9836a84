#pragma once

#include "adapters/report/text/terminal.h"

#include <cstdint>

namespace dpucheck::adapters {

/// Columns for a terminal. The first holds names and is flush left; the others are flush right.
class TextTable {
public:
    struct Style {
        bool bars = false;
        bool colour = false;
    };
    struct Cell {
        std::string text;
        double share = 0; ///< From 0 to 1; drawn in a column that has a bar.
    };
    struct Column {
        std::string heading;
        bool hasBar = false;
    };

    explicit TextTable(std::vector<Column> columns) : columns_(std::move(columns)) {}

    /// One cell for each column. They may hold any bytes of the user's.
    void add(std::vector<Cell> row);
    /// Ends in an empty line. Empty without rows.
    std::string text(Style style) const;
    const std::vector<Column>& columns() const { return columns_; }
    const std::vector<std::vector<Cell>>& rows() const { return rows_; }

private:
    std::vector<Column> columns_;
    std::vector<std::vector<Cell>> rows_;
};

} // namespace dpucheck::adapters
