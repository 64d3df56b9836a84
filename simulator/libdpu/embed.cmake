# Writes the bytes of INPUT as the array NAME in the C source OUTPUT.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "const unsigned char ${NAME}[] = {${bytes}};\nconst unsigned long ${NAME}Size = sizeof ${NAME};\n")
