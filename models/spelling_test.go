package models

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"title", "description", "timeout_ms", "observe", "observed", "wait_for"}
	for word, want := range map[string]string{
		"titel": "title", "descripton": "description", "timeout": "timeout_ms", "Observd": "observe",
		"waitFor": "wait_for", "banana": "", "": "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
