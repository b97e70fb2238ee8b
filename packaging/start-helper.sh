#!/bin/sh
# Starts the program of this name with the archive's own libraries, whatever the machine has.
here=${0%/*}
# Only `graph load` converts text. Other commands start programs, which must not inherit this.
case " $* " in *" graph "*"load "*) export GCONV_PATH="$here/lib/gconv" ;; esac
exec "$here/ld.so" --library-path "$here/lib" "$here/lib/${0##*/}" "$@"
