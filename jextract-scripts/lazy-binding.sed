# Routes jextract's lookups through bindings-loader. As emitted they throw from static
# initialisers, which leaves the class unusable and loses the reason after the first call.

/static final SymbolLookup SYMBOL_LOOKUP = /,/;$/d

# A function's holder: ADDR, a blank line and HANDLE become a HANDLE that always links.
/MemorySegment ADDR = SYMBOL_LOOKUP\.findOrThrow/ {
  N
  N
  s/MemorySegment ADDR = SYMBOL_LOOKUP\.findOrThrow\(("[^"]+")\);\n\n.*/MethodHandle HANDLE = LIBRARY.downcall(\1, DESC);/
}
s/return ([A-Za-z0-9_]+)\$*\.ADDR;/return LIBRARY.address("\1");/

# A function pointer's invoker.
s/Linker\.nativeLinker\(\)\.downcallHandle\(\$DESC\)/@CLASS@.LIBRARY.indirectDowncall($DESC)/
