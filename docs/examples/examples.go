// Package examples embeds the demo shop's project file and the findings about it.
package examples

import (
	"embed"
	"path"
)

// The addresses that the project file names. They are those of a demo on its default port.
const (
	ShopHost   = "127.0.0.1:8081"
	WidgetHost = "127.0.0.1:8082"
)

//go:embed project.yaml
var projectFile string

//go:embed findings/*.yaml history/*.yaml preview/*.yaml
var bundles embed.FS

// ProjectFile is the text of project.yaml.
func ProjectFile() string { return projectFile }

// File is an example bundle.
type File struct {
	// Name is the file's path below docs/examples.
	Name    string
	Content []byte
}

// Findings are true and bogus findings about the buggy shop. Each has its verdict at the priors in x-expected.
func Findings() ([]File, error) { return read("findings") }

// History are the findings that the demo approves as sample data, to give a rule a record.
func History() ([]File, error) { return read("history") }

// Preview are findings about the shop's preview: a new bug, and one that the shop has too.
func Preview() ([]File, error) { return read("preview") }

func read(folder string) ([]File, error) {
	entries, err := bundles.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(entries))
	for i, entry := range entries {
		files[i].Name = path.Join(folder, entry.Name())
		if files[i].Content, err = bundles.ReadFile(files[i].Name); err != nil {
			return nil, err
		}
	}
	return files, nil
}
