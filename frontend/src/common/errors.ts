import { DOMAIN, type Hass } from "./hass.ts";
import { t } from "./localize.ts";

/** What Home Assistant rejects a command with. A lost connection gives a bare number, or no message. */
export interface Refusal {
  message?: string;
  translation_domain?: string;
  translation_key?: string;
  translation_placeholders?: Record<string, string>;
}

/** Says why a command failed, in the user's language where the integration has a translation. */
export async function describeError(hass: Hass, error: unknown): Promise<string> {
  const {
    message,
    translation_domain: domain = DOMAIN,
    translation_key: key,
    translation_placeholders,
  } = error as Refusal;
  if (key) {
    const localize = await hass.loadBackendTranslation("exceptions", domain).catch(() => null);
    const text = localize?.(`component.${domain}.exceptions.${key}.message`, translation_placeholders);
    if (text) return text;
  }
  return message ?? t("error.connection");
}
