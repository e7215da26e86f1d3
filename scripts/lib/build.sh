# shellcheck shell=bash disable=SC2154 # common.sh and find.sh set root and maven
# Builds a runnable module, and tells without Maven whether that is needed.

run_maven() {
  # Without noreset, Debian's Maven ends with a colour code even in batch mode. Resumable downloads
  # share one partial file, which two builds that want the same artifact would take from each other.
  local options="-Djansi.noreset=true -Daether.connector.resumeDownloads=false"
  (cd "$root" && MAVEN_OPTS="$options ${MAVEN_OPTS:-}" \
    "$maven" --batch-mode --no-transfer-progress "$@" </dev/null)
}

# is_built MODULE. Folders count as inputs too: deleting a file changes only its folder's time.
is_built() {
  local target=$root/$1/target inputs=("$root/pom.xml" "$root/.mvn") module path
  [[ -f $target/built && -f $target/gamboa-$1.jar && -d $target/lib ]] || return 1
  for module in "$root"/bindings-* "$root/interop" "$root/blas" "$root/$1"; do
    for path in "$module"/{pom.xml,src/main,src/generated}; do
      [[ ! -e $path ]] || inputs+=("$path")
    done
  done
  [[ -z $(find "${inputs[@]}" -newer "$target/built" -print -quit) ]]
}

# build MODULE. Leaves MODULE/target/gamboa-MODULE.jar, and its dependencies in MODULE/target/lib.
build() (
  local target=$root/$1/target
  mkdir -p "$root/target" "$target"
  # Two first runs at once would write the same class files.
  if have flock; then
    exec 9>"$root/target/build.lock"
    flock 9
    is_built "$1" && return
  fi
  say "building $1; later runs skip this"
  # A jar of an older version would stay on the class path.
  rm -rf "$target/built" "${target:?}/lib"
  # The stamp bears the starting time, so an edit made during the build is seen next time.
  touch "$target/building"
  run_maven --quiet --projects "$1" --also-make -Dmaven.test.skip=true package >&2 ||
    fail "the build of $1 failed"
  mv "$target/building" "$target/built"
)
