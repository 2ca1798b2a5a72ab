// Package specs holds the RAOS specifications as Markdown.
package specs

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed [0-9]*.md
var files embed.FS

// Spec is one specification.
type Spec struct {
	Number string // "0002"
	Slug   string // "0002-contextual-pricing"
	Title  string // "RAOS-0002: Contextual pricing"
	// Markdown is the source text, in which examples and tables are still only named.
	Markdown string
}

// All returns the specifications in order of number.
func All() []Spec {
	names, _ := fs.Glob(files, "*.md") // neither call can fail on embedded files
	all := make([]Spec, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		heading, _, _ := strings.Cut(string(text), "\n")
		number, _, _ := strings.Cut(name, "-")
		all[i] = Spec{number, strings.TrimSuffix(name, ".md"), strings.Trim(heading, "# \r"), string(text)}
	}
	return all
}
