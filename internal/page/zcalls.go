package page

import (
	"encoding/json"
	"time"

	"github.com/reins/reins/internal/page/snapshot"
)

// These are the calls of the page script that only this package makes.

func jsAuditDocument(record, most int) scriptCall[frameAudit] {
	return scriptCall[frameAudit]{method: "auditDocument", with: args{"record": record, "most": most}}
}

func jsAuditFrame(most int) scriptCall[frameAudit] {
	return scriptCall[frameAudit]{method: "auditDocument", with: args{"most": most}}
}

func jsAwaitImages[R any](everywhere bool) scriptCall[R] {
	return scriptCall[R]{method: "awaitPictures", with: args{"everywhere": everywhere}}
}

func jsAxeFinish[R any](partials []json.RawMessage, tags []string, most int) scriptCall[R] {
	return scriptCall[R]{method: "axeFinish", with: args{"partials": partials, "tags": tags, "most": most}}
}

func jsAxeLocate[R any](selector string) scriptCall[R] {
	return scriptCall[R]{method: "axeLocate", with: args{"selector": selector}}
}

func jsAxePartial(with args) scriptCall[axePartial] {
	return scriptCall[axePartial]{method: "axePartial", with: with}
}

func jsCheckLayout(patienceMs time.Duration) scriptCall[*frameLayout] {
	return scriptCall[*frameLayout]{method: "checkLayout", with: args{"patienceMs": patienceMs}}
}

func jsClearHighlight() scriptCall[any] {
	return scriptCall[any]{method: "clearHighlight", with: args{}}
}

func jsDrawnScene[R any](area snapshot.Box, most int) scriptCall[R] {
	return scriptCall[R]{method: "drawnScene", with: args{"area": area, "most": most}}
}

func jsElementsUnder(areas []snapshot.Box) scriptCall[[][]drawn] {
	return scriptCall[[][]drawn]{method: "elementsUnder", with: args{"areas": areas}}
}

func jsExtractRows[R any](records []int, urls bool) scriptCall[R] {
	return scriptCall[R]{method: "extractRows", with: args{"records": records, "urls": urls}}
}

func jsExtractTable(records []int, urls bool) scriptCall[*Table] {
	return scriptCall[*Table]{method: "extractRows", with: args{"records": records, "urls": urls}}
}

func jsFreeze() scriptCall[any] { return scriptCall[any]{method: "freeze", with: args{}} }

func jsHighlight(ms int64) scriptCall[any] {
	return scriptCall[any]{method: "highlight", with: args{"ms": ms}}
}

func jsReadArticle(record int) scriptCall[Article] {
	return scriptCall[Article]{method: "readArticle", with: args{"record": record}}
}

func jsReadFrameArticle() scriptCall[Article] {
	return scriptCall[Article]{method: "readArticle", with: args{}}
}

func jsReadTimings(withElements bool) scriptCall[*timings] {
	return scriptCall[*timings]{method: "readTimings", with: args{"withElements": withElements}}
}

func jsUnfreeze() scriptCall[any] { return scriptCall[any]{method: "releasePose", with: args{}} }

func jsUncover() scriptCall[any] { return scriptCall[any]{method: "uncover", with: args{}} }

func jsUnfoldAround() scriptCall[bool] { return scriptCall[bool]{method: "unfoldAround", with: args{}} }

func jsUnfoldPage(with args) scriptCall[any] {
	return scriptCall[any]{method: "unfoldPage", with: with}
}
