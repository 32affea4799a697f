// Package examples embeds the demo shop's project file and the findings about it.
package examples

import (
	"embed"
	"io/fs"
)

// The addresses that the project file names. They are those of a demo on its default port.
const (
	ShopHost   = "127.0.0.1:8081"
	WidgetHost = "127.0.0.1:8082"
)

//go:embed project.yaml
var projectFile string

//go:embed findings/*.yaml
var findings embed.FS

// ProjectFile is the text of project.yaml.
func ProjectFile() string { return projectFile }

// Findings holds findings/*.yaml, one bundle a file.
func Findings() fs.FS { return findings }
