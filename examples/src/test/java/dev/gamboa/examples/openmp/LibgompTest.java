package dev.gamboa.examples.openmp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.Example;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.ReturnCode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What conda-forge's libgomp can show. It is built with no device plugin, so it has only none. */
class LibgompTest {
  private final CLibrary libgomp =
      new CLibrary(
          SymbolLookup.libraryLookup(
              Example.TOOLCHAIN.resolve("libgomp/lib/libgomp.so.1.0.0"), Arena.global()));

  @Test
  void noneGivesTheSameCodesAndNames() {
    Interop none = Interop.fromOpenMp(libgomp.symbols(), MemorySegment.NULL);
    assertThat(none).isSameAs(Interop.NONE);
    assertThat(Readings.ofOurs(none))
        .isEqualTo(Readings.ofLibgomp(libgomp, MemorySegment.NULL))
        .containsEntry("int -1", "code -1")
        .containsEntry("ptr 0", "code -2")
        .containsEntry("name -9", "targetsync");
  }

  @ParameterizedTest
  @CsvSource({
    "NO_VALUE, no meaningful value",
    "SUCCESS, successful",
    "EMPTY, omp_interop_none",
    "OUT_OF_RANGE, out of range",
    "TYPE_INT, is integer",
    "TYPE_PTR, is pointer",
    "TYPE_STR, is string"
  })
  void returnCodesMeanTheSame(ReturnCode code, String meaning) {
    MemorySegment text =
        libgomp.callPointer("omp_get_interop_rc_desc", MemorySegment.NULL, code.id());
    assertThat(text.reinterpret(Long.MAX_VALUE).getString(0)).contains(meaning);
  }
}
