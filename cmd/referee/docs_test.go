package main

import (
	"encoding/json"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/review"
)

func TestDocsLinkOnlyToWhatExists(t *testing.T) {
	manual := readManual(t)
	for _, page := range manual {
		for _, link := range page.links {
			target, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page.path, err)
			}
			if err != nil || target.IsAbs() {
				continue
			}
			path := page.path
			if target.Path != "" {
				path = filepath.Join(filepath.Dir(page.path), target.Path)
			}
			if _, err := os.Stat(filepath.Join(repository, path)); err != nil {
				t.Errorf("%s links to %s, but there is no %s", page.path, link, path)
			} else if target.Fragment != "" && !slices.Contains(manual.page(t, path).anchors, target.Fragment) {
				t.Errorf("%s links to %s, but %s has no such heading", page.path, link, path)
			}
		}
	}
}

func TestDocsAreAllListedInTheReadme(t *testing.T) {
	manual := readManual(t)
	for _, page := range manual {
		if page.path != "README.md" && !slices.Contains(manual.page(t, "README.md").links, page.path) {
			t.Errorf("the README does not link to %s", page.path)
		}
	}
}

func TestDocsNameOnlyMakeTargetsThatExist(t *testing.T) {
	makefile := readRepositoryFile(t, "Makefile")
	named := 0
	for _, page := range readManual(t) {
		for _, words := range page.commandLines(t, "make") {
			for _, target := range words {
				if regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString(target) {
					named++
					if !strings.Contains(makefile, "\n"+target+":") {
						t.Errorf("%s names make %s, which the Makefile lacks", page.path, target)
					}
				}
			}
		}
	}
	if named == 0 {
		t.Error("found no make target in the manual")
	}
}

func TestDocsShowOnlyFilesThatTheReadersTake(t *testing.T) {
	shown := map[string]int{}
	for _, page := range readManual(t) {
		project := models.NewProject(shownSite)
		for _, block := range page.blocksIn("yaml", "json") {
			kind, err := readShown(t, block, &project)
			shown[kind]++
			if err != nil {
				t.Errorf("%s:%d: this %s is refused: %v", page.path, block.line, kind, err)
			}
		}
	}
	for _, kind := range []string{"bundle", "project file", "code review"} {
		if shown[kind] == 0 {
			t.Errorf("found no %s in the manual, but only %v", kind, shown)
		}
	}
}

const shownSite = "https://staging.shop.example"

// readShown gives a block to its reader. YAML of no other kind is a project file, so that a misspelt key hides nothing.
// A bundle is read for the last project that its page has shown.
func readShown(t *testing.T, block codeBlock, project *models.Project) (kind string, err error) {
	data := []byte(block.text)
	if strings.HasPrefix(block.text, "- {action:") {
		data = []byte("title: Steps by themselves\nrule: no-js-error\nsteps:\n- goto /\n" + block.text)
	}
	var keys struct {
		Steps         yaml.Node `yaml:"steps"`
		Script        string    `yaml:"script"`
		BaseURL       string    `yaml:"base_url"`
		ScrapeConfigs yaml.Node `yaml:"scrape_configs"`
	}
	switch err := yaml.Unmarshal(data, &keys); {
	case strings.HasPrefix(block.text, "- title:"):
		entries, err := review.Read(data)
		if i := slices.IndexFunc(entries, func(entry review.Entry) bool { return entry.Err != nil }); i >= 0 {
			err = entries[i].Err
		}
		return "code review", err
	case !keys.Steps.IsZero(), keys.Script != "":
		entries, err := bundle.ReadFor(data, *project, "cli")
		if i := slices.IndexFunc(entries, func(entry bundle.Entry) bool { return entry.Err != nil }); i >= 0 {
			err = entries[i].Err
		}
		return "bundle", err
	case block.language == "json" && keys.BaseURL == "":
		return "JSON", json.Unmarshal(data, new(json.RawMessage))
	case !keys.ScrapeConfigs.IsZero():
		return "Prometheus configuration", err
	}

	for _, variable := range regexp.MustCompile(`\$\{(\w+)\}`).FindAllStringSubmatch(block.text, -1) {
		value := "https://secret.example/which-also-serves-as-an-address"
		if strings.HasSuffix(variable[1], "PASSWORD") {
			value = "a-password"
		}
		t.Setenv(variable[1], value)
	}
	// A part of a project file may name the account that the whole one has.
	if !strings.Contains(block.text, "accounts:") && block.language == "yaml" {
		data = append(data, "accounts: {shopper: {login: [goto /login]}}\n"...)
	}
	path := filepath.Join(t.TempDir(), "project.yaml")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, file := range regexp.MustCompile(`[\w-]+\.pem`).FindAllString(block.text, -1) {
		site := httptest.NewTLSServer(nil)
		site.Close()
		writeInput(t, filepath.Join(filepath.Dir(path), file), authorityOf(site))
	}
	*project, err = bundle.LoadProject(path, shownSite)
	return "project file", err
}
