# shellcheck shell=bash disable=SC2154 # common.sh sets root and toolchain
# Finds what is already installed. Every launch runs this, so it starts no JVM and no apt.

jdk_folders=(/usr/lib/jvm "${HOME:-}/.sdkman/candidates/java")
device_folder=/dev
icd_folder=/etc/OpenCL/vendors

is_jdk_25() {
  [[ -x $1/bin/javac ]] && grep -qs '^JAVA_VERSION="25[".]' "$1/release"
}

# Sets JAVA_HOME, for Maven and for the launcher.
find_jdk() {
  local candidates=("${JAVA_HOME:-}") folder program home
  while IFS= read -r program; do
    program=$(readlink -f -- "$program") && candidates+=("${program%/bin/java}")
  done < <(type -aP java)
  for folder in "${jdk_folders[@]}"; do
    candidates+=("$folder"/*)
  done
  for home in "${candidates[@]}" "$toolchain/jdk/lib/jvm"; do
    if is_jdk_25 "$home"; then
      JAVA_HOME=$(CDPATH='' cd -- "$home" && pwd)
      export JAVA_HOME
      return
    fi
  done
  return 1
}

# Sets maven.
find_maven() {
  maven=$(type -P mvn) || maven=$toolchain/maven/bin/mvn
  [[ -x $maven ]]
}

# Sets conda.
find_conda() {
  # shellcheck disable=SC2034 # install.sh reads it
  conda=$(type -P micromamba || type -P mamba || type -P conda)
}

has_package() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

has_device_driver() {
  local icd
  # Whoever names a driver has chosen one.
  [[ -n ${GAMBOA_CUDA_LIBRARY:-}${GAMBOA_OPENCL_LIBRARY:-}${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] && return
  [[ -e $device_folder/nvidiactl || -e /usr/lib/wsl/lib/libcuda.so.1 ]] && return
  for icd in "$icd_folder"/*.icd; do
    case ${icd##*/} in
      # These list no device without a card.
      mesa.icd | rusticl.icd | nvidia.icd | amdocl*.icd | intel.icd)
        compgen -G "$device_folder/dri/renderD*" >/dev/null && return
        ;;
      *) [[ -f $icd ]] && return ;;
    esac
  done
  return 1
}
