package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"hearth/internal/tell"

	"golang.org/x/term"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printResult writes a command's result, unchanged unless w is a terminal.
func printResult(w io.Writer, text string) {
	if isTerminal(w) {
		text = tell.Printable(text)
	}
	fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
}
