# shellcheck shell=bash disable=SC2154 # run sets cli, kit and scratch
# NVRTC and cuBLAS are too large for the kit. A machine with no CUDA toolkit often has them inside PyTorch or JAX.

# lacks_nvrtc INFO_LOG
lacks_nvrtc() {
  [[ -z ${GAMBOA_NVRTC_LIBRARY:-} ]] &&
    grep -qE '^Runtime cuda: [0-9]' "$1" && grep -qE '^  Library nvrtc +not loaded' "$1"
}

python_package_folders() {
  local prefix
  timeout 5 python3 -c 'import sys; print(*sys.path, sep="\n")' 2>/dev/null </dev/null
  # Environments that are not on PATH.
  for prefix in "${VIRTUAL_ENV:-}" "${CONDA_PREFIX:-}" ~/.local ~/.pyenv/versions/* /opt/* /usr/local /usr; do
    printf '%s\n' "$prefix"/lib/python3*/{site,dist}-packages
  done
}

python_nvrtc_files() {
  local folder file
  while IFS= read -r folder; do
    for file in "$folder"/nvidia/*/lib/libnvrtc.so.*; do
      [[ ! -f $file ]] || echo "$file"
    done
  done < <(python_package_folders) | awk '!seen[$0]++'
}

# borrow_nvrtc_from_python DEADLINE sets GAMBOA_NVRTC_LIBRARY, or fails if Python has none.
borrow_nvrtc_from_python() {
  local files file
  mapfile -t files < <(python_nvrtc_files)
  ((${#files[@]})) || return
  export GAMBOA_NVRTC_LIBRARY=${files[0]}
  ((${#files[@]} > 1)) || return 0
  # One may be too new for the driver or the card, and only running a kernel tells.
  for file in "${files[@]:0:4}"; do
    if GAMBOA_NVRTC_LIBRARY=$file run_java "$(seconds_until "$1" 4)" "$scratch/nvrtc.log" \
      "${cli[@]}" demo --device 0 "$kit/run"; then
      GAMBOA_NVRTC_LIBRARY=$file
      return
    fi
  done
}

# lacks_cublas INFO_LOG
lacks_cublas() {
  [[ -z ${GAMBOA_CUBLAS_LIBRARY:-} ]] && grep -qE '^  Library cublas +not loaded' "$1"
}

# The NVRTC in use suits the driver, so the cuBLAS that was installed with it probably does too.
borrow_cublas() {
  local nvrtc=${GAMBOA_NVRTC_LIBRARY:-} file
  [[ -n $nvrtc ]] || return
  for file in "${nvrtc%/*}"/{.,../../cublas/lib}/libcublas.so.*; do
    [[ -f $file ]] && export GAMBOA_CUBLAS_LIBRARY=$file && return
  done
  return 1
}
