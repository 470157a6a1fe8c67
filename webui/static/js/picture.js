// A picture that keeps itself fresh, one request at a time.

import { pause, repeat, request } from "./api.js";
import { html } from "./dom.js";

const REFRESH_MILLISECONDS = 350;
const BLIND_MILLISECONDS = 1500;

/** `onpicture(true or false)` says whether there is one. It stops once it leaves the page. */
export function livePicture(path, alt, onpicture = (_shown) => {}) {
  const image = html("img.picture", { alt, hidden: true });
  repeat(
    REFRESH_MILLISECONDS,
    async () => {
      const blob = await (await request("GET", path)).blob().catch(() => null);
      if (blob?.size) {
        const old = image.src;
        image.src = URL.createObjectURL(blob);
        await image.decode().catch(() => {});
        URL.revokeObjectURL(old);
      }
      image.hidden = !blob?.size;
      onpicture(!image.hidden);
      if (image.hidden) await pause(BLIND_MILLISECONDS);
    },
    () => image.isConnected,
  );
  return image;
}
