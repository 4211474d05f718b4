regroup:

set_area:
  fields:
    device_id:
      required: true
      selector:
        device:
          multiple: true
    area_id:
      selector:
        area:

name_group:
  fields:
    group:
      required: true
      selector:
        number:
          min: 0
          max: 1000000
          mode: box
    area_id:
      required: true
      selector:
        area:

undo:
  fields:
    device_id:
      selector:
        device:
          multiple: true
    area_id:
      selector:
        area:

release:
  fields:
    device_id:
      selector:
        device:
          multiple: true

take_back:
  fields:
    step_id:
      selector:
        text:

mark_moved:
  fields:
    device_id:
      required: true
      selector:
        device:
          multiple: true

ignore:
  fields:
    device_id:
      required: true
      selector:
        device:
          multiple: true
    ignored:
      default: true
      selector:
        boolean:

link:
  fields:
    device_id:
      required: true
      selector:
        device:
    mac:
      example: "02:00:00:12:34:56"
      selector:
        text:
    ip:
      example: "192.168.1.20"
      selector:
        text:

set_movement:
  fields:
    area_id:
      required: true
      selector:
        area:
    hold_seconds:
      selector:
        number:
          min: 1
          max: 3600
          unit_of_measurement: s
    sensitivity:
      selector:
        number:
          min: 0
          max: 100
          mode: box

start_walk:
  fields:
    walker:
      selector:
        text:
    take_over:
      default: false
      selector:
        boolean:

walk_room:
  fields:
    area_id:
      required: true
      selector:
        area:
    seconds:
      default: 45
      selector:
        number:
          min: 5
          max: 600
          unit_of_measurement: s
    redo:
      default: false
      selector:
        boolean:
    walker:
      selector:
        text:
    take_over:
      default: false
      selector:
        boolean:

edit_walk:
  fields:
    room_id:
      required: true
      selector:
        text:
    area_id:
      selector:
        area:

finish_walk:
  fields:
    complete:
      selector:
        boolean:
    walker:
      selector:
        text:

cancel_walk:
  fields:
    walker:
      selector:
        text:

flash:
  fields:
    device_id:
      required: true
      selector:
        device:

check_lights:
  fields:
    area_id:
      required: true
      selector:
        area:
    include_placed:
      default: false
      selector:
        boolean:
    walker:
      selector:
        text:
    take_over:
      default: false
      selector:
        boolean:

tap_light:
  fields:
    walker:
      selector:
        text:

answer_lights:
  fields:
    seen:
      required: true
      selector:
        number:
          min: 0
          max: 100
          mode: box
    missing:
      default: false
      selector:
        boolean:
    question_id:
      selector:
        number:
          min: 1
          max: 1000000
          mode: box
    walker:
      selector:
        text:

point_out_light:
  fields:
    device_id:
      selector:
        device:
    walker:
      selector:
        text:

stop_light_check:
  fields:
    walker:
      selector:
        text:
    take_over:
      default: false
      selector:
        boolean:

exclude_light:
  fields:
    device_id:
      required: true
      selector:
        device:
          multiple: true
    excluded:
      default: true
      selector:
        boolean:

export_recording:

count_people:
  fields:
    area_id:
      required: true
      selector:
        area:
    camera:
      selector:
        entity:
          filter:
            domain: camera
    media:
      selector:
        media:
          accept:
            - audio/*
            - video/*
    duration:
      default: 120
      selector:
        number:
          min: 10
          max: 180
          unit_of_measurement: s
