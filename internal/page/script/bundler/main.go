// Command bundler writes the page script's bundle. `go generate` runs it in the folder of the sources.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/base/files"
)

const bundleFolder = "bundle"

func main() {
	bundle, err := build(".")
	if err == nil {
		err = os.RemoveAll(bundleFolder)
	}
	for name, text := range bundle {
		err = errors.Join(err, files.Write(filepath.Join(bundleFolder, name), []byte(text), files.Ordinary))
	}
	if err != nil {
		log.Fatal(err)
	}
}
