#!/usr/bin/env bash
# Holds a model against a device: every one-device workload at three sizes or grains, under four policies.
# Usage: accuracy.sh DEVICE [OPTIONS OF verify]. It prints what `verify` does, for each group of files in turn.
set -uo pipefail

dagwright=${DAGWRIGHT:-$(dirname "$0")/../build/bin/dagwright}
device=$1
options=("${@:2}")
status=0

verify() {
  "$dagwright" verify "$@" --vary policy=default,direct,acpp-2024,dpcpp-2024 --on "$device" "${options[@]}" || status=$?
}

verify chain independent irregular many-readers --vary n=2000,5000,10000
# NVIDIA's OpenCL has no pinned memory.
if [[ $device == opencl* ]]; then waiting=(round-trip); else waiting=(round-trip host-alternate); fi
verify "${waiting[@]}" --vary n=200,500,1000
verify host-task-backlog --vary n=500,1000,2000
# Under acpp-2024, a stencil's submissions take milliseconds each once there is a backlog.
verify stencil --set steps=100 --vary 'grain=0 us,5 us,20 us'
verify cholesky --vary 'grain=5 us,20 us,80 us'
verify md-step --set steps=200 --vary size=2,20,100
exit $status
