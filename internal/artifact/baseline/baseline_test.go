package baseline

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASlugIsFitForAFileName(t *testing.T) {
	for name, want := range map[string]string{
		"../Cart: 2 items":            "cart-2-items",
		"?!":                          "unnamed",
		"a" + strings.Repeat("é", 40): "a" + strings.Repeat("é", 29),
	} {
		if got := Slug(name); got != want {
			t.Errorf("%q gives %q, not %q", name, got, want)
		}
	}
}

func TestReviewedFoldersAreKnownByAnySpelling(t *testing.T) {
	for path, want := range map[string]bool{
		"qa/shop.yaml.baselines/home.png":   true,
		"qa/shop.yaml.BASELINES. /home.png": true,
		".reins-visual/builds/1.json":       true,
		"qa/baselines/home.png":             false,
	} {
		if got := IsReviewed(path); got != want {
			t.Errorf("%s is reviewed: %t", path, got)
		}
	}
}

func TestAMarkedPNGStillOpensAndIsKnown(t *testing.T) {
	var plain bytes.Buffer
	if err := png.Encode(&plain, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		t.Fatal(err)
	}
	for isMarked, data := range map[bool][]byte{false: plain.Bytes(), true: Marked(plain.Bytes())} {
		path := filepath.Join(t.TempDir(), "home.png")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := png.Decode(bytes.NewReader(data)); err != nil || IsOwn(path) != isMarked {
			t.Errorf("marked: %t, known: %t, decoding: %v", isMarked, IsOwn(path), err)
		}
	}
}
