rules:
  # Bronze
  action-setup: done
  appropriate-polling: done
  brands:
    status: done
    comment: >-
      The images ship in brand/, as they do for a custom integration.
  common-modules:
    status: done
    comment: >-
      The base entities are in entity.py, and the one coordinator is receivers/collector/coordinator.py.
  config-flow-test-coverage: done
  config-flow: done
  dependency-transparency: done
  docs-actions: done
  docs-conditions:
    status: exempt
    comment: >-
      It provides no conditions.
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers:
    status: exempt
    comment: >-
      It provides no triggers.
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure: done
  test-before-setup:
    status: exempt
    comment: >-
      One entry holds all of a home's receivers and its history, and must load while any of them is down. The
      status sensor, Repairs and reauthentication report a collector that cannot be used.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters: done
  entity-unavailable: done
  integration-owner:
    status: todo
    comment: >-
      The repository has no public address or code owner yet.
  log-when-unavailable: done
  parallel-updates: done
  reauthentication-flow: done
  test-coverage: done

  # Gold
  devices: done
  diagnostics: done
  discovery-update-info: done
  discovery:
    status: done
    comment: >-
      The app is discovered through the Supervisor, and ESPHome nodes are found as they appear. A collector that runs on its own does not announce itself.
  docs-data-update: done
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices: done
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices:
    status: exempt
    comment: >-
      It has one device. Entities for new areas and devices are added as those appear.
  entity-category: done
  entity-device-class: done
  entity-disabled-by-default: done
  entity-translations: done
  exception-translations: done
  icon-translations: done
  reconfiguration-flow:
    status: done
    comment: >-
      Each collector is a subentry with a reconfiguration flow. The entry itself has no data.
  repair-issues: done
  stale-devices:
    status: exempt
    comment: >-
      It has one device. Entities are removed with the area or device that they are about.

  # Platinum
  async-dependency:
    status: done
    comment: >-
      The collector's client is receivers/collector/client.py, on aiohttp. The engine runs in the executor.
  inject-websession: done
  strict-typing: done
