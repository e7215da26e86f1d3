# shellcheck shell=bash

# The JVM decodes arguments and file names by the locale, and no flag overrides that. In an ASCII
# locale, which is also what a locale that is not installed becomes, it cannot open "é".
allow_accented_names() {
  case $(locale charmap 2>/dev/null) in
    '' | ANSI_X3.4-1968 | *ASCII) export LC_ALL=C.UTF-8 ;;
  esac
}
