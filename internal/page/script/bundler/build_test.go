package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheCommittedBundleIsCurrent(t *testing.T) {
	bundle, err := build("..")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range bundle {
		if committed, _ := os.ReadFile(filepath.Join("..", bundleFolder, name)); string(committed) != text {
			t.Errorf("%s/%s is out of date; run `go generate ./...`", bundleFolder, name)
		}
	}
}
