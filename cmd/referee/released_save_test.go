//go:build dump

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSaveTheDescriptionsOfThisRelease(t *testing.T) {
	for name, lines := range map[string][]string{"commands.txt": describeCommands(), "routes.txt": describeRoutes(t), "mcp-tools.txt": describeTools(t)} {
		slices.Sort(lines)
		writeInput(t, filepath.Join(releasedFolder, name), strings.Join(slices.Compact(lines), "\n")+"\n")
	}
}
