#include "onnx/proto/wire_note.h"

#include "onnx/proto/message.h"

static void attach_payload(TensorProto *tensor, const WireNote *note, void *payload) {
    switch (protobuf_c_message_descriptor_get_field(tensor->base.descriptor, (unsigned)(note->tag >> 3))->type) {
    case PROTOBUF_C_TYPE_FLOAT:
        tensor->float_data = payload;
        tensor->n_float_data = note->length / sizeof(float);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        tensor->double_data = payload;
        tensor->n_double_data = note->length / sizeof(double);
        break;
    default:
        tensor->raw_data = (ProtobufCBinaryData){note->length, payload};
        tensor->has_raw_data = true;
    }
}

static void redeem_in(ProtobufCMessage *message, void *file) {
    unsigned kept = 0;
    for (unsigned i = 0; i < message->n_unknown_fields; i++) {
        ProtobufCMessageUnknownField field = message->unknown_fields[i];
        if (field.tag == NOTE_FIELD) {
            WireNote note;
            memcpy(&note, field.data + LENGTH_BYTES, sizeof note);
            uint8_t *bytes = (uint8_t *)file + note.offset;
            if (note.kind == NOTE_PAYLOAD) {
                attach_payload((TensorProto *)message, &note, bytes);
                continue;
            }
            field = (ProtobufCMessageUnknownField){(uint32_t)(note.tag >> 3), note.tag & 7, note.length, bytes};
        }
        message->unknown_fields[kept++] = field;
    }
    message->n_unknown_fields = kept;
}

void redeem_notes(ModelMessage *model, Bytes file) {
    walk_messages(&model->base, redeem_in, (void *)file.data);
}
