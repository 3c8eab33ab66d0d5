import { useState } from "preact/hooks";

import { signIn } from "../api/routes";
import { useRequest } from "../api/useRequest";
import { Callout } from "../widgets/states";
import logo from "./logo.svg";
import { useTitle } from "../browser/useTitle";

/** The address stays as it is, so a shared link opens its view once the token is in. */
export function SignIn() {
  const [token, setToken] = useState("");
  const { isBusy, error, send } = useRequest();
  useTitle("Sign in");

  function submit(event: Event) {
    event.preventDefault();
    const pasted = token.trim();
    const inLink = /[?&]token=([^&#]+)/.exec(pasted)?.[1];
    send(async () => signIn(inLink ? decodeURIComponent(inLink) : pasted));
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <img src={logo} alt="" />
        <h1>Sign in to weald</h1>
        <p class="muted">
          Open the link that <code>weald serve</code> printed, or paste it or its token here.
        </p>
        <label class="field">
          Token
          <input
            type="password"
            required
            autofocus
            pattern="[ -~]+"
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </label>
        {error && (
          <Callout tone="bad">
            {error.status === 401 ? "That is not this service's token." : error.message}
          </Callout>
        )}
        <button class="button primary" disabled={isBusy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
