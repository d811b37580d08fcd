package launch

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

// entry is one of a zip's. In its name, TOP stands for the build's folder.
type entry struct {
	name, content string
	mode          fs.FileMode
}

var program = entry{"TOP/" + Build{}.Program(), "#!/bin/sh\n", 0o755}

func link(name, target string) entry { return entry{name, target, fs.ModeSymlink | 0o777} }

func zipOf(t *testing.T, entries ...entry) []byte {
	t.Helper()
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, each := range entries {
		header := &zip.FileHeader{Name: strings.Replace(each.name, "TOP", Build{}.TopFolder(), 1)}
		header.SetMode(each.mode)
		file, err := writer.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(file, each.content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func sending(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

// installerFrom gives the test a mirror and an empty home.
func installerFrom(t *testing.T, mirror http.HandlerFunc) Installer {
	t.Helper()
	t.Setenv("REINS_HOME", t.TempDir())
	server := httptest.NewServer(mirror)
	t.Cleanup(server.Close)
	return Installer{Mirror: server.URL, Note: func(string) {}}
}

type countingBar struct {
	bytes.Buffer
	closed bool
}

func (c *countingBar) Close() error {
	c.closed = true
	return nil
}

func TestInstallKeepsModesAndLinks(t *testing.T) {
	archive := zipOf(t,
		entry{"TOP/", "", fs.ModeDir | 0o755}, entry{program.name, program.content, 0o644},
		link("TOP/Versions/Current", "157"), link("TOP/helper", "Versions/Current/helper"),
		entry{"TOP/Versions/157/helper", "help", fs.ModeSetuid | 0o777}, entry{"TOP/data.pak", "data", 0o644})
	installer := installerFrom(t, sending(archive))
	var bar countingBar
	var announced int64
	installer.Progress = func(size int64) io.WriteCloser {
		announced = size
		return &bar
	}
	for _, want := range []bool{true, false} {
		if downloaded, err := installer.Install(t.Context(), Build{}); err != nil || downloaded != want {
			t.Fatalf("downloaded is %t, not %t: %v", downloaded, want, err)
		}
	}
	if bar.Len() != len(archive) || announced != int64(len(archive)) || !bar.closed {
		t.Errorf("of %d bytes, the bar expected %d and saw %d; closed: %t", len(archive), announced, bar.Len(), bar.closed)
	}
	folder := Build{}.folder()
	if target, _ := os.Readlink(filepath.Join(folder, "helper")); target != "Versions/Current/helper" {
		t.Errorf("the link leads to %q", target)
	}
	for name, want := range map[string]fs.FileMode{"helper": 0o100, "data.pak": 0, Build{}.Program(): 0o100} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode()&(fs.ModeSetuid|0o122) != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestInstallReplacesADamagedBuild(t *testing.T) {
	installer := installerFrom(t, sending(zipOf(t, program, entry{"TOP/data.pak", "data", 0o644})))
	for range 2 {
		if downloaded, err := installer.Install(t.Context(), Build{}); err != nil || !downloaded {
			t.Fatalf("downloaded is %t: %v", downloaded, err)
		}
		if err := os.Remove(Build{}.Executable()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	outside := t.TempDir()
	whole := zipOf(t, program, entry{"TOP/data.pak", "resources", 0o644})
	with := func(entries ...entry) http.HandlerFunc { return sending(zipOf(t, append(entries, program)...)) }
	for name, test := range map[string]struct {
		mirror http.HandlerFunc
		want   string
	}{
		"no such file":  {http.NotFound, "answered 404"},
		"a web page":    {sending([]byte("<h1>Sign in to the network</h1>")), "not a whole zip"},
		"a short file":  {sending(whole[:len(whole)-30]), "not a whole zip"},
		"a flipped bit": {sending(bytes.Replace(whole, []byte("resources"), []byte("resourcez"), 1)), "checksum"},
		"a cut line": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
			_, _ = w.Write(whole[:100])
		}, "broke off after 100 bytes"},
		"too large": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(largestDownload+1))
		}, "limit of 1 GiB"},
		"a redirect loop":        {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) }, "redirected more than"},
		"no browser":             {sending(zipOf(t, entry{"TOP/readme", "", 0o644})), "holds no"},
		"a climbing name":        {with(entry{"TOP/../../../escaped", "", 0o644}), "lies outside"},
		"an absolute name":       {with(entry{outside + "/escaped", "", 0o644}), "lies outside"},
		"a link out":             {with(link("TOP/out", outside)), "leads nowhere inside"},
		"a chain of links out":   {with(link("TOP/a/up", ".."), link("TOP/out", "a/up/..")), "leads nowhere inside"},
		"a write through a link": {with(link("TOP/out", outside), entry{"TOP/out/escaped", "", 0o644}), "escapes"},
		"a write over a link":    {with(link("TOP/out", outside+"/escaped"), entry{"TOP/out", "", 0o644}), `/out"`},
		"a device":               {with(entry{"TOP/disk", "", fs.ModeDevice | 0o644}), "not a file"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := installerFrom(t, test.mirror).Install(t.Context(), Build{})
			if !fault.Is(err, fault.Launch) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("the error is %v", err)
			}
			left, _ := filepath.Glob(filepath.Join(browsersFolder(), "*"))
			escaped, _ := os.ReadDir(outside)
			if len(left) != 1 || !strings.HasSuffix(left[0], ".lock") || len(escaped) > 0 {
				t.Errorf("it left %v, and %v outside", left, escaped)
			}
		})
	}
}

func TestInstallGivesUpOnASilentMirror(t *testing.T) {
	defer func(was time.Duration) { longestSilence = was }(longestSilence)
	longestSilence = 50 * time.Millisecond
	installer := installerFrom(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	if _, err := installer.Install(t.Context(), Build{}); err == nil || !strings.Contains(err.Error(), "nothing arrived") {
		t.Errorf("the error is %v", err)
	}
}

func TestAMirrorsPasswordIsSentAndNotShown(t *testing.T) {
	installer := installerFrom(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "sesame" && r.URL.Path == "/cft/"+(Build{}).Archive() {
			w.WriteHeader(http.StatusGone)
		}
	})
	var said string
	installer.Mirror, installer.Note = strings.Replace(installer.Mirror, "//", "//ci:sesame@",
		1)+"/cft/", func(text string) { said += text }
	_, err := installer.Install(t.Context(), Build{})
	if err == nil || !strings.Contains(err.Error(), "410") || strings.Contains(said+err.Error(), "sesame") {
		t.Errorf("it said %q, and the error is %v", said, err)
	}
}

func TestAZipBombIsRefusedUnread(t *testing.T) {
	huge := &zip.File{FileHeader: zip.FileHeader{Name: "top/a", UncompressedSize64: 1 << 63}}
	for want, entries := range map[string][]*zip.File{"4 GiB": {huge, huge}, "20000 entries": make([]*zip.File, mostEntries+1)} {
		if err := vetEntries(entries, "top"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should name %s", err, want)
		}
	}
}

func TestARedirectCannotDropTLS(t *testing.T) {
	first := httptest.NewRequest(http.MethodGet, "https://127.0.0.1/a", nil)
	if vetRedirect(httptest.NewRequest(http.MethodGet, "http://127.0.0.1/b", nil), []*http.Request{first}) == nil {
		t.Error("it was followed")
	}
}
