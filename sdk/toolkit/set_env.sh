# Build scripts source this file to find the toolkit. It sets what `cairn env` prints.
eval "$("$(dirname "${BASH_SOURCE[0]}")/../bin/cairn" env)"
