// scripts/lint expects clang-tidy to find both faults.

void writeThroughNull() {
    int* nowhere = nullptr;
    *nowhere = 1;
    return;
}
