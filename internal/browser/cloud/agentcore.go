package cloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sigv4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/reins/reins/internal/base/fault"
)

// awsAccount's fields are named as `aws configure export-credentials` names them.
type awsAccount struct{ Region, AccessKeyID, SecretAccessKey, SessionToken string }

func agentCore() provider {
	sessions := func(a *Account) string { return a.Base + "/browsers/" + url.PathEscape(a.Project) + "/sessions/" }
	// The API wants at least 33 characters.
	token := func() string { return rand.Text() + rand.Text() }
	return provider{
		baseVariables: []string{"BEDROCK_AGENTCORE_DP_ENDPOINT"},
		complete:      readAWS, authorize: sign, signsSocket: true,
		create: func(ctx context.Context, a *Account, lease *Lease) error {
			var reply struct {
				SessionID string
				Streams   struct {
					AutomationStream struct{ StreamEndpoint string }
				}
			}
			err := a.call(ctx, http.MethodPut, sessions(a)+"start",
				fields{"name": "reins", "sessionTimeoutSeconds": a.lifetimeIn(time.Second), "clientToken": token()}, &reply)
			lease.ID, lease.Endpoint = reply.SessionID, reply.Streams.AutomationStream.StreamEndpoint
			// The API's own link is a signed address, so the console's is shown.
			lease.LiveView = fmt.Sprintf("https://%s.console.aws.amazon.com/bedrock-agentcore/browser/%s/session/%s",
				a.AWS.Region, url.PathEscape(a.Project), url.PathEscape(lease.ID))
			return err
		},
		release: func(ctx context.Context, a *Account, id string) error {
			return a.call(ctx, http.MethodPut, sessions(a)+"stop?sessionId="+url.QueryEscape(id), fields{"clientToken": token()},
				nil)
		},
	}
}

func readAWS(ctx context.Context, a *Account) error {
	variable := func(names ...string) string { _, value := firstVariable(names...); return value }
	a.Project = cmp.Or(variable("AGENTCORE_BROWSER_ID"), "aws.browser.v1")
	a.AWS = awsAccount{
		cmp.Or(variable("AWS_REGION", "AWS_DEFAULT_REGION"), "us-west-2"),
		variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"), variable("AWS_SESSION_TOKEN"),
	}
	// It becomes part of the host to which signed requests go.
	if strings.Trim(a.AWS.Region, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return fault.New(fault.Usage, "%.60q is not an AWS region", a.AWS.Region).
			WithHint("set AWS_REGION to one such as us-west-2")
	}
	a.Base = cmp.Or(a.Base, "https://bedrock-agentcore."+a.AWS.Region+".amazonaws.com")
	if a.AWS.AccessKeyID == "" {
		exportCredentials(ctx, &a.AWS)
	}
	if a.AWS.AccessKeyID == "" || a.AWS.SecretAccessKey == "" {
		return fault.New(fault.Usage, "--provider agentcore needs AWS credentials").
			WithHint("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in with the aws command and set AWS_PROFILE")
	}
	return nil
}

// exportCredentials has the aws command resolve profiles and single sign-on. It may not ask a metadata address.
func exportCredentials(ctx context.Context, into *awsAccount) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	export := exec.CommandContext(ctx, "aws", "configure", "export-credentials", "--format", "process")
	export.Env = slices.DeleteFunc(os.Environ(),
		func(entry string) bool { return strings.HasPrefix(entry, "AWS_CONTAINER_") })
	export.Env, export.WaitDelay = append(export.Env, "AWS_EC2_METADATA_DISABLED=true"), time.Second
	if output, err := export.Output(); err == nil {
		_ = json.Unmarshal(output, into) // The caller finds the keys missing.
	}
}

func sign(a *Account, request *http.Request, body []byte) error {
	digest := sha256.Sum256(body)
	credentials := aws.Credentials{
		AccessKeyID: a.AWS.AccessKeyID, SecretAccessKey: a.AWS.SecretAccessKey, SessionToken: a.AWS.SessionToken,
	}
	return sigv4.NewSigner().SignHTTP(request.Context(), credentials, request, hex.EncodeToString(digest[:]),
		"bedrock-agentcore", a.AWS.Region, time.Now())
}
