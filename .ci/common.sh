# What the scripts of this folder share. They source it from the top of the repository.

step() {
    printf '\n== %s (at %d s)\n' "$*" "$SECONDS"
    "$@"
}

if [ -d ../shared/corpus ]; then
    LAMELLA_CORPUS=$(cd ../shared/corpus && pwd)
    export LAMELLA_CORPUS
fi
