blueprint:
  name: Count people when movement begins
  description: >-
    When an area's movement begins, CSI Rooms listens to a camera there and updates the area's people sensor.
    Turn on "Count people" in the integration's options first, and tell the household.
  domain: automation
  input:
    movement:
      name: Movement
      description: The area's movement sensor from CSI Rooms, or any motion or occupancy sensor.
      selector:
        entity:
          filter:
            domain: binary_sensor
            device_class: [motion, occupancy]
    area:
      name: Area
      selector:
        area:
    camera:
      name: Camera
      description: One in that area whose stream has sound.
      selector:
        entity:
          filter:
            domain: camera
    duration:
      name: Listen for
      default: 120
      selector:
        number:
          min: 10
          max: 180
          unit_of_measurement: s
    rest:
      name: Then rest for
      description: Movement that begins in this time starts no new count.
      default:
        minutes: 8
      selector:
        duration:

mode: single
max_exceeded: silent

triggers:
  - trigger: state
    entity_id: !input movement
    from: "off"
    to: "on"

actions:
  - action: csi_rooms.count_people
    data:
      area_id: !input area
      camera: !input camera
      duration: !input duration
  - delay: !input rest
