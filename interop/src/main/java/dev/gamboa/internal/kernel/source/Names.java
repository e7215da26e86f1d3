package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Outline.Function;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Keeps a source's own names apart from each compiler's, by a prefix that logs and the look-up of
 * kernels leave out. One of CUDA's names that the source does not declare is then undefined, as it
 * is on OpenCL.
 */
public final class Names {
  /** Begins the symbol of a kernel or a variable whose own name a compiler has taken. */
  public static final String OWN = "gamboa_own_";

  /** Ordinary names in OpenCL C, which C++, NVRTC or hiprtc has taken. */
  private static final Pattern TAKEN =
      BuiltIns.anyOf(
          """
          alignas alignof (and|or|xor|not)(_eq)? bit(and|or) catch char(8|16|32)_t class compl concept
          const(eval|expr|init) co_(await|return|yield) decltype delete (const|dynamic|reinterpret|static)_cast
          explicit export friend mutable namespace new noexcept nullptr operator protected public requires
          static_assert template this thread_local throw try typeid typename using virtual wchar_t main std gamboa

          (thread|block|cluster)Idx (block|grid|cluster)Dim warpSize dim3 (cuda|hip)[A-Z]\\w* (safe|unsafe)Atomic[A-Z]\\w*
          atomic(Add|Sub|Exch|Min|Max|Inc|Dec|CAS|And|Or|Xor)(_block|_system|NoRet)? (tex|surf)([123]D|Cubemap)\\w*
          make_[a-z]+\\d (u?(char|short|int|long)|float|double)1 u?longlong\\d ullong u?int(8|16|32|64)_t
          (wall_)?clock(64|_t)? malloc free alloca memcpy memset assert abort va_(list|start|arg|end|copy)
          cooperative_groups amd_mixed_dot l?labs (u|u?ll)(min|max) saturate iszero (frexp|modf|sincos|remquo|ilogb|nan)f
          ([jy][01n]|r?norm([34]d)?|normcdf(inv)?|erf(inv|cinv|cx)|cyl_bessel_i[01]|rcbrt|rhypot|sincospi)f?
          (l?l(rint|round)|nearbyint|scalbl?n|fdivide|powi)f?
          __(global|device|host|shared|constant|managed|forceinline|launch_bounds|align)__
          __(?!builtin_|(kernel|global|local|constant|private|restrict|asm|typeof|alignof|attribute)$)\\w*(?<!__)
          """);

  /** Spellings that only some of the compilers have. */
  private static final Pattern UNDERSCORED =
      Pattern.compile("__(const|volatile|signed|inline)(__)?");

  private static final Map<String, String> C11 =
      Map.ofEntries(
          Map.entry("_Bool", "bool"),
          Map.entry("_Static_assert", "static_assert"),
          Map.entry("_Alignof", "alignof"),
          Map.entry("_Alignas", "alignas"),
          Map.entry("__attribute", "__attribute__"));

  private Names() {}

  /** Renames what the source declares at file scope under the name of a built-in. */
  static void partFromBuiltIns(Outline outline, Edits edits) {
    Code code = outline.code;
    Set<String> functions = new HashSet<>();
    for (Function function : outline.functions) {
      int name = function.name();
      if (!BuiltIns.isFunction(code.text(name))) {
        continue;
      }
      if (function.kernel()) {
        edits.replace(name, OWN + code.text(name));
      } else if (outline.isOverloadable(function)) {
        throw code.refusal(
            name, "overloading the built-in " + code.text(name) + " is not portable");
      } else if (function.defined()) {
        functions.add(code.text(name));
      }
    }
    Set<String> others = new HashSet<>();
    for (int i = 0; i < code.size(); ) {
      if (code.isWord(i) && !code.is(i + 1, "(") && BuiltIns.isFunction(code.text(i))) {
        others.add(code.text(i));
      }
      boolean enumerates = code.is(i, "{") && (code.is(i - 1, "enum") || code.is(i - 2, "enum"));
      i = enumerates ? i + 1 : code.next(i);
    }
    for (int i = 0; i < code.size(); i++) {
      String word = code.text(i);
      if (functions.contains(word) || (others.contains(word) && !code.is(i + 1, "("))) {
        edits.replace(i, OWN + word);
      } else if (code.is(i - 1, "(")
          && code.is(i + 1, ")")
          && code.is(i + 2, "(")
          && !code.isCallee(i - 2)
          && BuiltIns.isFunction(word)
          && !outline.beginsType(i)) {
        // The preludes' macros would miss a call such as (min)(a, b).
        edits.replace(i - 1, "");
        edits.replace(i + 1, "");
      }
    }
  }

  static void partFromCpp(Code code, Edits edits) {
    Map<String, String> spellings = new HashMap<>(C11);
    for (int i = 0; i < code.size(); i++) {
      String spelling = code.isWord(i) ? spellings.computeIfAbsent(code.text(i), Names::inCpp) : "";
      if (!spelling.isEmpty()) {
        edits.replace(i, spelling);
      }
    }
  }

  /** Returns nothing for a word that can stay. */
  private static String inCpp(String word) {
    if (UNDERSCORED.matcher(word).matches()) {
      return word.replace("_", "");
    }
    return TAKEN.matcher(word).matches() ? OWN + word : "";
  }
}
