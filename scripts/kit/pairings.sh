# shellcheck shell=bash disable=SC2154 # run sets info, kit, notes and deadline
# The examples that pair the library with cuBLAS, the CUDA runtime, PyTorch and CuPy.

# Where the CUDA runtime may be, if the dynamic linker does not know it.
cuda_library_folders() {
  local nvrtc=${GAMBOA_NVRTC_LIBRARY:-} folder
  {
    # The NVRTC in use suits the driver, so what was installed with it probably does too.
    [[ -z $nvrtc ]] || printf '%s\n' "${nvrtc%/*}" "${nvrtc%/*}"/../../cuda_runtime/lib
    printf '%s\n' ${CUDA_HOME:+"$CUDA_HOME/lib64"} ${CONDA_PREFIX:+"$CONDA_PREFIX/lib"} /usr/local/cuda/lib64
    while IFS= read -r folder; do
      printf '%s\n' "$folder"/nvidia/*/lib
    done < <(python_package_folders)
  } | while IFS= read -r folder; do
    [[ ! -d $folder ]] || printf '%s:' "$folder"
  done
}

run_pairings() {
  if [[ -z $(devices_offering cuda) ]]; then
    add_outcome "NVIDIA pairings" "no NVIDIA device"
    return
  fi
  run_java "$(seconds_until "$deadline")" "$notes/pairings.log" \
    -Dgamboa.examples.path="$kit/native:$(cuda_library_folders)" -cp "$kit/examples:$kit/lib/*" \
    dev.gamboa.examples.hardware.NvidiaPairings
  record "NVIDIA pairings" $?
}
