package keys

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAKeyWorksUntilItIsRevokedAndIsNeverStored(t *testing.T) {
	store := Store{Path: filepath.Join(t.TempDir(), "keys.json")}
	text, err := store.Create(t.Context(), Key{Name: "ci"})
	if err != nil {
		t.Fatal(err)
	}
	key, isValid := store.Verify(text)
	if stored, _ := os.ReadFile(store.Path); !isValid || strings.Contains(string(stored), text) {
		t.Errorf("valid: %t, with the file %s", isValid, stored)
	}
	if _, err := store.Create(t.Context(), Key{Name: "CI"}); err == nil {
		t.Error("a second key took the same name")
	}
	if err := store.Revoke(t.Context(), "ci"); err != nil || store.Holds(key) {
		t.Errorf("revoking gave %v, and the key holds: %t", err, store.Holds(key))
	}
}

func TestAnExpiredKeyIsRefusedAndFreesItsName(t *testing.T) {
	store := Store{Path: filepath.Join(t.TempDir(), "keys.json")}
	text, err := store.Create(t.Context(), Key{Name: "ci", Expires: time.Now().Add(-time.Minute)})
	if _, isValid := store.Verify(text); err != nil || isValid {
		t.Errorf("creating gave %v, and the key is valid: %t", err, isValid)
	}
	if _, err := store.Create(t.Context(), Key{Name: "ci"}); err != nil {
		t.Error(err)
	}
}

func TestAGrantReachesOnlyWhatItNames(t *testing.T) {
	grants, err := ParseGrants([]string{" Vault:Shop "})
	if err != nil || !grants.HasLogin("SHOP") || grants.HasLogin("bank") || grants.Has(Vault) {
		t.Errorf("the grants are %q, %v", grants, err)
	}
	for _, word := range []string{"vaults", "vault:", "vault:../bank"} {
		if _, err := ParseGrants([]string{word}); err == nil {
			t.Errorf("%q was taken for a grant", word)
		}
	}
}
