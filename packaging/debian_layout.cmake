# Moves the staged files to where Debian looks for them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(COPY_FILE ${share}/doc/annals/LICENSE ${share}/doc/annals/copyright)
execute_process(COMMAND gzip -9n ${share}/man/man1/annals.1 COMMAND_ERROR_IS_FATAL ANY)
