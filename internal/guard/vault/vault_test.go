package vault

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
)

var sample = Login{Name: "Shop", URL: "http://localhost:3000/login", Username: "ada", Password: "marker-password"}

// reopened is the vault as a new process finds it.
func reopened(v Vault) (Login, error) {
	unlocked.Clear()
	return v.Login("shop")
}

func saved(t *testing.T, v Vault) Vault {
	t.Helper()
	v.Folder = filepath.Join(t.TempDir(), "vault")
	if _, err := v.Save(sample); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestTheKeyGoesToTheBestPlaceThereIs(t *testing.T) {
	for name, each := range map[string]struct {
		vault   Vault
		keyring error
		want    Source
	}{
		"keyring":        {Vault{Keyring: true}, nil, InKeyring},
		"broken keyring": {Vault{Keyring: true}, errors.New("locked"), InFile},
		"passphrase":     {Vault{Keyring: true, Key: "a long passphrase"}, nil, InVariable},
		"nothing":        {Vault{}, nil, InFile},
	} {
		keyring.MockInitWithError(each.keyring)
		v := saved(t, each.vault)
		login, err := reopened(v)
		source, _ := v.Examine()
		info, fileErr := os.Stat(v.KeyFile())
		if err != nil || login.Password != sample.Password || source != each.want || (fileErr == nil) != (source == InFile) ||
			fileErr == nil && info.Mode() != 0o600 {
			t.Errorf("%s: the key is in the %s, its file gives %v, and the login %v", name, source, fileErr, err)
		}
	}
}

func TestAMissingOrWrongKeyIsNeverReplaced(t *testing.T) {
	keyring.MockInit()
	inKeyring, underPassphrase := saved(t, Vault{Keyring: true}), saved(t, Vault{Key: "a long passphrase"})
	keyring.MockInitWithError(errors.New("locked"))
	for want, v := range map[string]Vault{
		"keyring did not give":  inKeyring,
		"needs REINS_VAULT_KEY": {Folder: underPassphrase.Folder},
		"is not the key":        {Folder: underPassphrase.Folder, Key: "another passphrase"},
		"fewer than 12":         {Folder: t.TempDir(), Key: "short"},
	} {
		unlocked.Clear()
		if _, err := v.Save(sample); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
}

func TestAKeyFileCanMoveIntoTheVariable(t *testing.T) {
	v := saved(t, Vault{})
	key, _ := os.ReadFile(v.KeyFile())
	v.Key = string(key)
	if _, err := reopened(v); errors.Join(os.Remove(v.KeyFile()), err) != nil {
		t.Fatal(err)
	}
}

func TestVersionOneStillOpens(t *testing.T) {
	login, err := reopened(Vault{Folder: "../../../testdata/state/vault", Key: "the sample's passphrase"})
	if err != nil || login.Username != "admin@test.com" || login.Password != "secret" ||
		login.TOTP.Code(time.Unix(59, 0)) != "287082" {
		t.Fatal(login, err)
	}
}

// The writers race to make the vault too, and each is killed as it writes.
func TestConcurrentWritersAndKillsLoseNothing(t *testing.T) {
	if writer := os.Getenv("VAULT_WRITER"); writer != "" {
		for i := 0; ; i++ {
			for _, name := range []string{"shared", fmt.Sprint(writer, "-", i)} {
				if _, err := (Vault{Folder: os.Getenv("VAULT_FOLDER")}).Save(Login{Name: name, Password: name}); err != nil {
					t.Fatal(err)
				}
				fmt.Println(name)
			}
		}
	}
	v := Vault{Folder: t.TempDir()}
	var acknowledged [6][]string
	var writers sync.WaitGroup
	for i := range acknowledged {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), fmt.Sprint("VAULT_WRITER=w", i), "VAULT_FOLDER="+v.Folder)
		out, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		writers.Go(func() {
			for lines := bufio.NewScanner(out); lines.Scan(); {
				if acknowledged[i] = append(acknowledged[i], lines.Text()); len(acknowledged[i]) == 4+i {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
		})
	}
	writers.Wait()
	if all, err := v.Logins(); err != nil || len(all) < 2*len(acknowledged) {
		t.Errorf("%d logins can be read: %v", len(all), err)
	}
	for _, names := range acknowledged {
		for _, name := range names {
			if login, err := v.Login(name); login.Password != name {
				t.Errorf("%s is lost: %v", name, err)
			}
		}
	}
}

// The seeds and codes are those of RFC 6238, appendix B.
func TestTOTP(t *testing.T) {
	const ten, at = "GEZDGNBVGY3TQOJQ", 1111111109
	for seed, want := range map[string]string{
		"gezd gnbv gy3t qojq-" + ten:                                                               "081804",
		"otpauth://totp/a?digits=8&secret=" + ten + ten:                                            "07081804",
		"otpauth://totp/a?digits=8&algorithm=sha256&secret=" + strings.Repeat(ten, 3) + "GEZA====": "68084774",
		"otpauth://totp/a?digits=8&algorithm=SHA512&secret=" + strings.Repeat(ten, 6) + "GEZDGNA=": "25091201",
	} {
		if totp, err := ParseTOTP(seed); err != nil || totp.Code(time.Unix(at, 0)) != want {
			t.Errorf("%s does not give %s: %v", seed, want, err)
		}
	}
	for _, seed := range []string{"234567", ten + "1", "otpauth://hotp/a?secret=" + ten, "otpauth://totp/a?period=0&secret=" + ten} {
		if _, err := ParseTOTP(seed); err == nil || strings.Contains(err.Error(), ten) {
			t.Errorf("%s gives %v", seed, err)
		}
	}
}
